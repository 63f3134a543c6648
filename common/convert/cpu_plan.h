// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "convert/scale_plan.h"
#include "pipeline/resampler.h"

namespace clvideo::convert {

// A ScalePlan with what the CPU needs besides. Threads share it, and only read it.
struct CpuPlan : ScalePlan {
    CpuPlan(const ScaleParameters &parameters, const pipeline::ColorConversion &color,
            const Key &planKey);

    // Returns null if that grid of the output needs nothing from that grid of the input.
    const pipeline::PreparedResampling *resampling(int grid, int from) const
    {
        return resamplings[grid][from] ? &*resamplings[grid][from] : nullptr;
    }

    pipeline::SourceAccess access;
    std::array<std::array<std::optional<pipeline::PreparedResampling>, 2>, 2> resamplings;
    // This is the time for one row of the output. See pipeline::BandPlan.
    size_t rowCost = 0;
};

} // namespace clvideo::convert
