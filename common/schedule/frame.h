// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "base/span.h"
#include "image/image.h"

#include <algorithm>
#include <memory>
#include <stdexcept>

namespace clvideo {

class PoolMemory;
namespace opencl {
class ExternalMemory;
}

// A frame's bytes cannot be reached.
class LostFrame : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

// An input or output frame, wherever its bytes are. It owns them and its mapping, so a launch
// that never returns keeps both by keeping the Frame.
class Frame {
public:
    struct Residence {
        PoolMemory *memory = nullptr; // This is null for memory that is not ours.
        size_t offset = 0;            // The plane's first row starts at this byte of the memory.
    };

    virtual ~Frame() = default;

    virtual const Geometry &geometry() const = 0;
    virtual Residence residence(int plane) const = 0;
    // Returns memory that is not ours, or null if no device could use it in place.
    virtual opencl::ExternalMemory *external(int /*plane*/) { return nullptr; }
    // Returns whether someone else may read the frame meanwhile, as after a tee.
    virtual bool isShared() const { return false; }
    // Returns the PTS, for traces. UINT64_MAX means that there is none.
    virtual uint64_t timestamp() const { return UINT64_MAX; }
    // Maps the frame on the first call. Throws LostFrame.
    virtual const HostImage &map() = 0;
    virtual void unmap() = 0;
};

// The inputs from which one output is made. Pass a single frame as {frame}.
using FrameList = Span<std::shared_ptr<Frame>>;

// Returns the first place in the list that has the same frame as `index`.
inline size_t firstListing(FrameList frames, size_t index)
{
    return std::find(frames.begin(), frames.end(), frames[index]) - frames.begin();
}

// Returns whether the output is the only input, which the operation then modifies.
inline bool isInPlace(FrameList inputs, const Frame &out)
{
    return inputs.size() == 1 && inputs[0].get() == &out;
}

// Maps each frame, and returns `images`, which the caller can keep to save an allocation.
inline const std::vector<HostImage> &mapAll(FrameList frames, std::vector<HostImage> &images)
{
    images.clear();
    for (const std::shared_ptr<Frame> &frame : frames)
        images.push_back(frame->map());
    return images;
}

// This stands for the output of an operation that makes no frame.
class NoFrame final : public Frame {
public:
    const Geometry &geometry() const override { return image_; }
    Residence residence(int /*plane*/) const override { return {}; }
    const HostImage &map() override { return image_; }
    void unmap() override {}

private:
    HostImage image_;
};

} // namespace clvideo
