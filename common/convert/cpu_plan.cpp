// SPDX-License-Identifier: LGPL-2.1-or-later
#include "convert/cpu_plan.h"

#include <bitset>

namespace clvideo::convert {

CpuPlan::CpuPlan(const ScaleParameters &parameters, const pipeline::ColorConversion &color,
                 const Key &planKey)
    : ScalePlan(parameters, color, planKey)
{
    // Where the picture keeps its size, taps for chroma reach this many pixels beyond it.
    constexpr int kReach = 8;
    const auto &[source, destination, orientation] = key.transform;
    access.area = intersection({source.x - kReach, source.y - kReach, source.width + 2 * kReach,
                                source.height + 2 * kReach},
                               {0, 0, key.in[0], key.in[1]});
    access.transposed = orientation.transposed;
    access.mirrored = orientation.transposed && orientation.flipX;

    size_t cost = 0;
    for (const int grid : {kFullGrid, kChromaGrid}) {
        for (const int from : {kFullGrid, kChromaGrid}) {
            const pipeline::Resampling &input = grids[grid].inputs[from];
            if (input.components == 0)
                continue;
            resamplings[grid][from].emplace(input, *parameters.in.format, key.in[1], access);
            const pipeline::TapTable &across = input.across;
            const pipeline::TapTable &down = input.down;
            access.rowsInUse = std::max(
                access.rowsInUse,
                (std::min(down.maxCount, pipeline::Resampler::kMaxKeptRows) + 2) * down.step);
            cost += std::bitset<4>(input.components).count() * down.size() *
                    (size_t{1} * (across.end - across.begin) * down.maxCount +
                     size_t{2} * across.size() * across.maxCount);
        }
    }
    rowCost = cost / key.out[1] + key.out[0];
}

} // namespace clvideo::convert
