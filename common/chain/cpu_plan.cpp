// SPDX-License-Identifier: LGPL-2.1-or-later
#include "chain/cpu_plan.h"

#include "chain/fast_paths.h"
#include "color/conversion_stage.h"
#include "formats/frame_writer.h"

namespace clvideo::chain {
namespace {

SourceAccess accessFor(const PlanKey &key)
{
    // Where the picture keeps its size, taps for chroma reach this many pixels beyond it.
    constexpr int kReach = 8;
    const auto &[source, destination, orientation] = key.transform;
    const Rect reached{source.x - kReach, source.y - kReach, source.width + 2 * kReach,
                       source.height + 2 * kReach};
    return {intersection(reached, {0, 0, key.in[0], key.in[1]}), orientation.transposed,
            orientation.transposed && orientation.flipX};
}

} // namespace

CpuPlan::CpuPlan(const Request &asked, const ColorConversion &conversion, const PlanKey &geometry)
    : request(asked), color(conversion), key(geometry), access(accessFor(key))
{
    const bool packed = request.out.format->isPackedRgb();
    streams =
        color.toRgb && (request.tensor ? !packed && request.tensor == TensorType::Float32 : packed);

    std::string steps;
    for (const FastPath &path : kFastPaths) {
        if (path.suits(request, color) && key.keepsPixels() && (loop = path.makeLoop(*this))) {
            steps = std::string(" -> fused ") + path.name;
            takesSteps = loop->leavesChroma();
            break;
        }
    }
    if (takesSteps) {
        makeTaps();
        chooseStages();
        steps += describeSteps();
    }
    text = describePlan(request, key, (access.transposed ? " -> transpose" : "") + steps);
    // Each thread would have to unpack the whole frame to turn an external format.
    if (request.in.format->packing == Packing::External && access.transposed)
        rowCost = 0;
}

CpuPlan::~CpuPlan() = default;

void CpuPlan::makeTaps()
{
    if (grids[kFullGrid].components != 0)
        return;
    grids = makeGrids(request, color, key);
    size_t cost = 0;
    for (const int grid : {kFullGrid, kChromaGrid}) {
        for (const int from : {kFullGrid, kChromaGrid}) {
            const Resampling &input = grids[grid].inputs[from];
            if (input.components == 0)
                continue;
            resamplings[grid][from].emplace(input, *request.in.format, key.in[1], access);
            const TapTable &across = input.across;
            const TapTable &down = input.down;
            access.rowsInUse =
                std::max(access.rowsInUse,
                         (std::min(down.maxCount, Resampler::kMaxKeptRows) + 2) * down.step);
            cost += size_t{1} * countOf(input.components) * down.size() *
                    (size_t{1} * (across.end - across.begin) * down.maxCount +
                     size_t{2} * across.size() * across.maxCount);
        }
    }
    rowCost = cost / key.out[1] + key.out[0];
}

void CpuPlan::chooseStages()
{
    const PixelFormat &out = *request.out.format;
    // A new stage is added in this loop.
    for (const int grid : {kFullGrid, kChromaGrid}) {
        const ConversionStage conversion(color, grids[grid].components, lowestSample(out.depth));
        if (grids[grid].components != 0 && !conversion.changesNothing())
            stages[grid].push_back(std::make_unique<ConversionStage>(conversion));
    }
    // The sink can take over a conversion to RGB, if that is the only stage.
    convertsInSink = color.toRgb && stages[kFullGrid].size() == 1 &&
                     FrameWriter::convertsWhileWriting(out, request.tensor) &&
                     !(out.hasAlpha() && request.in.format->hasAlpha());
    if (convertsInSink)
        stages[kFullGrid].clear();
}

std::string CpuPlan::describeSteps() const
{
    std::string steps = describeTaps(grids);
    const int busier =
        stages[kChromaGrid].size() > stages[kFullGrid].size() ? kChromaGrid : kFullGrid;
    for (const std::unique_ptr<Stage> &stage : stages[busier])
        steps += std::string(" -> ") + stage->name();
    return steps + (key.hasBorders() ? " -> borders" : "") +
           (convertsInSink ? " -> store-as-rgb" : "");
}

} // namespace clvideo::chain
