// SPDX-License-Identifier: LGPL-2.1-or-later
// The host's side of kernels/store.cl.
#pragma once

#include "image/pixel_format.h"
#include "opencl/kernel.h"
#include "pipeline/color.h"

namespace clvideo::pipeline {

// Adds the macros that select an output format.
void defineOutput(opencl::BuildOptions &options, const PixelFormat &format);

// This has the layout of YuvWeights in the kernels.
struct KernelYuvWeights {
    explicit KernelYuvWeights(const YuvWeights &weights);

    cl_uint4 y;
    cl_uint4 u;
    cl_uint4 v;
};

// The kernel arguments that describe the output of store_cell(). They do not own the buffers.
struct OutputArguments {
    explicit OutputArguments(const opencl::DeviceImage &out);

    // A format with fewer than three planes repeats its last plane.
    std::array<cl_mem, 3> buffers{};
    cl_int4 offsets{};
    cl_int4 strides{};
};

} // namespace clvideo::pipeline
