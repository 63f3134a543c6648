// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "opencl/error.h"
#include "opencl/growing_buffer.h"

namespace clvideo::opencl {

// A frame that only the device has, between two kernels.
class ScratchImage {
public:
    // The rows get padding up to a multiple of `alignment` bytes. Both throw DeviceError.
    DeviceImage reserve(const Queue &queue, const Geometry &geometry, int alignment)
    {
        DeviceImage image = padded(geometry, alignment);
        for (int plane = 0; plane < image.planeCount; plane++)
            image.buffers[plane] =
                planes_[plane].reserve(queue, checked(image.planes[plane].span()))();
        return image;
    }

    // The planes follow each other in one buffer.
    DeviceImage reserveInOne(const Queue &queue, const Geometry &geometry, int alignment)
    {
        DeviceImage image = padded(geometry, alignment);
        int size = 0;
        for (int plane = 0; plane < image.planeCount; plane++) {
            const PlaneShape &shape = image.planes[plane];
            image.offsets[plane] = size;
            size = checked(size + int64_t{shape.stride} * shape.rows);
        }
        image.buffers.fill(planes_[0].reserve(queue, size)());
        return image;
    }

private:
    static DeviceImage padded(Geometry geometry, int alignment)
    {
        for (PlaneShape &shape : geometry.planes)
            shape.stride = roundUp(shape.rowBytes, alignment);
        return {geometry};
    }

    static int checked(int64_t bytes)
    {
        if (static_cast<uint64_t>(bytes) >= kFrameByteLimit)
            throw DeviceError("The picture between two kernels would take 2 GiB or more");
        return static_cast<int>(bytes);
    }

    std::array<GrowingBuffer, kMaxPlanes> planes_;
};

} // namespace clvideo::opencl
