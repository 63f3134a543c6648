// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "image/image.h"

#include <stdexcept>

namespace clvideo {

namespace opencl {
class ExternalMemory;
class Storage;
} // namespace opencl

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
        opencl::Storage *storage = nullptr; // Null for memory that is not ours.
        size_t offset = 0;                  // Of the plane's first row.
    };

    virtual ~Frame() = default;

    virtual const Geometry &geometry() const = 0;
    virtual Residence residence(int plane) const = 0;
    // For memory that is not ours. Null if no device could use it in place.
    virtual opencl::ExternalMemory *foreign(int /*plane*/) { return nullptr; }
    // For traces. All ones is none.
    virtual uint64_t timestamp() const { return UINT64_MAX; }
    // Maps the frame on the first call. Throws LostFrame.
    virtual const HostImage &map() = 0;
    virtual void unmap() = 0;
};

// The output of an operation that only looks.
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
