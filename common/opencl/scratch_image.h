// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "opencl/error.h"
#include "opencl/growing_buffer.h"

namespace clvideo::opencl {

// A frame that only the device has, between two kernels.
class ScratchImage {
public:
    // The rows get padding up to a multiple of `alignment` bytes. Throws DeviceError.
    DeviceImage reserve(const Queue &queue, const Geometry &geometry, int alignment)
    {
        DeviceImage image{geometry};
        for (int plane = 0; plane < image.planeCount; plane++) {
            PlaneShape &shape = image.planes[plane];
            shape.stride = roundUp(shape.rowBytes, alignment);
            if (static_cast<uint64_t>(shape.span()) >= kFrameByteLimit)
                throw DeviceError("The picture between two kernels would take 2 GiB or more");
            image.buffers[plane] = planes_[plane].reserve(queue, shape.span())();
        }
        return image;
    }

private:
    std::array<GrowingBuffer, kMaxPlanes> planes_;
};

} // namespace clvideo::opencl
