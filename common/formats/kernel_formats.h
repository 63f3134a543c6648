// SPDX-License-Identifier: LGPL-2.1-or-later
// The host's side of the kernels that read and write formats, in kernels/formats.
#pragma once

#include "color/yuv_to_rgb.h"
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

// A work-item of store_wide.cl takes this many pixels of a row.
constexpr int kRunPixels = 8;

// Returns whether the rows of RGB are aligned as store_wide.cl needs.
inline bool takesRuns(const PixelFormat &format, const opencl::DeviceImage &out)
{
    return out.rowsAligned(format.pixelBytes() == 3 ? 8 : 16);
}

// A YuvToRgb as the kernels take it, for samples of `depth` bits. A product has 15 fractional bits.
struct KernelMatrix {
    explicit KernelMatrix(const YuvToRgb &matrix, int depth = kSampleBits)
    {
        const auto gain = [&](int value) { return value * (1 << (kSampleBits - depth)); };
        const auto bias = [](int value) { return (2 * value + 1) * (1 << (kSampleBits - 1)); };
        gains = {{gain(matrix.firstGain), gain(matrix.greenGainA), gain(matrix.greenGainB),
                  gain(matrix.lastGain)}};
        biases = {{bias(matrix.firstBias), bias(matrix.greenBias), bias(matrix.lastBias),
                   gain(matrix.lumaGain)}};
    }

    // These are for the first channel, green from a, green from b, and the last channel.
    cl_int4 gains{};
    // These are for the three channels, with the half that rounds. The last is the luma's gain.
    cl_int4 biases{};
};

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

// Returns whether a kernel can take two rows at a time, in runs of this many pixels, as vectors.
inline bool inAlignedRuns(const PixelFormat &format, const opencl::DeviceImage &image, int pixels)
{
    for (int component = 0; component < 3; component++) {
        const Component &own = format.components[component];
        const int bytes = own.wordBytes * pixels / (format.isSubsampled(component) ? 2 : 1);
        // A run of 24 bytes takes three loads, and one of 32 takes two.
        if (!image.rowsAligned(own.plane, bytes == 24 ? 8 : std::min(bytes, 16)))
            return false;
    }
    return image.width % pixels == 0 && image.height % 2 == 0;
}

} // namespace clvideo::chain
