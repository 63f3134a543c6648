// SPDX-License-Identifier: LGPL-2.1-or-later
// The macros and arguments that kernels/hog/votes.cl needs.
#pragma once

#include "hog/arithmetic.h"
#include "opencl/kernel.h"

namespace clvideo::hog {

inline opencl::BuildOptions voteOptions(const Channels &in, Output output)
{
    opencl::BuildOptions options;
    options.define("OUTPUT", static_cast<int>(output))
        .define("CHANNELS", in.count)
        .define("PIXEL_BYTES", in.pixelBytes);
    return options;
}

// Returns the table for gradients and blocks: the samples' values, and then the blocks' weights.
inline std::vector<float> floatTable(const Plan &plan)
{
    std::vector<float> table(plan.values.begin(), plan.values.end());
    for (const std::array<float, 4> &weights : plan.weights)
        table.insert(table.end(), weights.begin(), weights.end());
    return table;
}

inline cl_int4 frameArgument(const opencl::DeviceImage &in, const Channels &channels)
{
    const Rect &picture = in.picture;
    const int stride = in.planes[0].stride;
    return {{in.offsets[0] + picture.y * stride + picture.x * channels.pixelBytes, stride,
             picture.width - 1, picture.height - 1}};
}

struct VoteArguments {
    explicit VoteArguments(const Plan &plan)
        : channels{{plan.in.offsets[0], plan.in.offsets[1], plan.in.offsets[2], plan.gamma}},
          cells{{plan.bins, plan.isSigned, plan.cellSize, plan.spriteLength}},
          scales{{fixedPointScale(plan.gamma).scale, fixedPointScale(plan.gamma).offset,
                  plan.angleScale(), 0}},
          polynomial{
              {kAnglePolynomial[0], kAnglePolynomial[1], kAnglePolynomial[2], kAnglePolynomial[3]}}
    {
    }

    cl_int4 channels;
    cl_int4 cells;
    cl_float4 scales;
    cl_float4 polynomial;
};

// Kernels that keep sums in global memory take the frame in strips, whose sums fit in this size.
constexpr int kStripBytes = 4 << 20;

} // namespace clvideo::hog
