// SPDX-License-Identifier: LGPL-2.1-or-later
#include "pipeline/kernel_store.h"

#include <algorithm>

namespace clvideo::pipeline {

void defineOutput(opencl::BuildOptions &options, const PixelFormat &format)
{
    if (!format.isRgb()) {
        options.define("PIXEL_BYTES", 1).define("YUV_PLANES", format.planeCount);
        return;
    }
    options.define("PIXEL_BYTES", format.pixelBytes()).define("FILLER_FIRST", format.fillerFirst());
}

KernelYuvWeights::KernelYuvWeights(const YuvWeights &weights)
    : y{{weights.y[kRed], weights.y[kGreen], weights.y[kBlue],
         static_cast<cl_uint>(weights.lumaOffset)}},
      u{{weights.u[kRed], weights.u[kGreen], weights.u[kBlue], 0}}, v{{weights.v[kRed],
                                                                       weights.v[kGreen],
                                                                       weights.v[kBlue], 0}}
{
}

OutputArguments::OutputArguments(const opencl::DeviceImage &out)
{
    for (int index = 0; index < 3; index++) {
        const int plane = std::min(index, out.planeCount - 1);
        buffers[index] = out.buffers[plane];
        offsets.s[index] = out.offsets[plane];
        strides.s[index] = out.planes[plane].stride;
    }
    offsets.s[3] = out.rowsAligned(4);
}

} // namespace clvideo::pipeline
