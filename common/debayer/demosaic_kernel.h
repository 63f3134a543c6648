// SPDX-License-Identifier: LGPL-2.1-or-later
// The kernels that demosaic a corrected frame, and what they share.
#pragma once

#include "debayer/arithmetic.h"
#include "debayer/kernel_passes.h"
#include "formats/kernel_formats.h"

namespace clvideo::debayer {

// kernels/debayer/steps.cl has the same numbers.
enum StepBit {
    kLevel = 1,
    kDifferences = 2,
    kBlend = 4,
    kInterpolate = 8,
    kColor = 16,
    kStore = 32
};

// Kernels are built for these.
struct KernelTarget {
    // Returns the options for these steps. They name only what the steps depend on, so that formats
    // can share programs.
    opencl::BuildOptions options(int steps) const;

    const Parameters &parameters;
    const RawFormat &in;
    const PixelFormat &out;
    YuvWeights weights;
    // The gamma table includes the contrast.
    bool oneCurve;
};

struct DemosaicJob {
    opencl::Queue &queue;
    const opencl::DeviceImage &in;
    const opencl::DeviceImage &out;
    const Coefficients &coefficients;
    cl_mem gamma;
};

class DemosaicKernel {
public:
    virtual ~DemosaicKernel() = default;

    // If the kernel takes this frame, it is enqueued.
    virtual bool enqueue(const DemosaicJob &job) = 0;
};

// This returns null if the kernel does not suit the target or the device. The target outlives the
// kernel. Throws opencl::DeviceError.
using MakeDemosaicKernel = std::unique_ptr<DemosaicKernel>(const KernelTarget &target,
                                                           opencl::Builder &builder);

// The first three are for aligned rows, and the last one takes any frame.
MakeDemosaicKernel makeWideKernel, makeStripsKernel, makeQuadsKernel, makeGeneralKernel;

// This has the layout of Settings in kernels/debayer/colors.cl.
struct KernelSettings {
    KernelSettings(const KernelTarget &target, const DemosaicJob &job);

    // Call this for a kernel that takes a blue first pixel for a red one.
    void swapRedAndBlue();

    cl_uint4 scales{};
    cl_int4 stages{};
    std::array<cl_int4, 3> matrix{};
    cl_int4 contrast{};
    cl_int4 sampling{};
    cl_float4 spline{};
    cl_float4 knotScales{};
    cl_float4 knotOffsets{};
    std::array<cl_uint4, 3> yuv{};
};

// Returns channelAt() for the picture's first pixel.
inline int firstChannel(const DemosaicJob &job)
{
    return channelAt(job.coefficients.pattern, job.in.picture.x, job.in.picture.y);
}

} // namespace clvideo::debayer
