// SPDX-License-Identifier: LGPL-2.1-or-later
// The host's side of the kernels that read and write formats, in kernels/formats.
#pragma once

#include "image/pixel_format.h"
#include "opencl/kernel.h"

#include <algorithm>

namespace clvideo::chain {

// Adds the macros that select an output format in store.cl.
inline void defineOutput(opencl::BuildOptions &options, const PixelFormat &format)
{
    if (format.isRgb())
        options.define("PIXEL_BYTES", format.pixelBytes())
            .define("FILLER_FIRST", format.fillerFirst());
    else
        options.define("PIXEL_BYTES", 1).define("YUV_PLANES", format.planeCount);
}

// A kernel's arguments for a frame, by component. One that the format lacks repeats the one before.
// They do not own the buffers.
struct ComponentArguments {
    ComponentArguments(const PixelFormat &format, const opencl::DeviceImage &image)
    {
        int plane = 0;
        for (int component = 0; component < 4; component++) {
            if (format.has(component))
                plane = std::min(format.components[component].plane, image.planeCount - 1);
            buffers[component] = image.buffers[plane];
            offsets.s[component] = image.offsets[plane];
            strides.s[component] = image.planes[plane].stride;
        }
    }

    std::array<cl_mem, 4> buffers{};
    cl_int4 offsets{};
    cl_int4 strides{};
};

} // namespace clvideo::chain
