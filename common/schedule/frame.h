// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "image/image.h"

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
