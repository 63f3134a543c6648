// SPDX-License-Identifier: LGPL-2.1-or-later
#include "chain/cpu_plan.h"

#include "chain/fast_paths.h"
#include "color/color_map_stage.h"
#include "color/conversion_stage.h"
#include "formats/frame_writer.h"

namespace clvideo::chain {
namespace {

// These are the time for a pixel or a sample, as the bytes that a core could copy meanwhile.
constexpr int kColorMapCost = 32;
constexpr int kWarpCost = 8;

SourceAccess accessFor(const PlanKey &key)
{
    if (key.warp)
        return {};
    const Orientation &orientation = key.transform.orientation;
    return {key.reach(), orientation.transposed, orientation.transposed && orientation.flipX};
}

} // namespace

CpuPlan::CpuPlan(const Request &asked, const ColorConversion &conversion, const PlanKey &geometry)
    : request(asked), color(conversion), key(geometry), access(accessFor(key)),
      scratchBytes(size_t{Band::kScratchRows} * Band::scratchPitch(key))
{
    const bool packed = request.out.format->isPackedRgb();
    streams =
        color.toRgb && (request.tensor ? !packed && request.tensor == TensorType::Float32 : packed);

    using Frames = FastPath::Frames;
    const Frames frames = key.warp             ? Frames::Warped
                          : !key.keepsPixels() ? Frames::Scaled
                          : key.weightsByAlpha ? Frames::Weighted
                                               : Frames::KeepPixels;
    for (const FastPath &path : kFastPaths) {
        if (path.makeLoop && path.suits(request, color) && path.frames == frames &&
            (loop = path.makeLoop(*this))) {
            loopName_ = path.name;
            takesSteps = loop->leavesChroma() || loop->edgeRows() > 0;
            break;
        }
    }
    if (takesSteps) {
        makeTaps();
        chooseStages();
    }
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
    uint64_t cost = 0;
    for (const int grid : {kFullGrid, kChromaGrid}) {
        if (const std::optional<Mesh> &mesh = grids[grid].mesh) {
            const Rect reach{key.picture.x + mesh->reach.x, key.picture.y + mesh->reach.y,
                             mesh->reach.width, mesh->reach.height};
            access.area = around(access.area, intersection(reach, {0, 0, key.in[0], key.in[1]}));
            for (const Tile &tile : mesh->tiles)
                cost += size_t{kWarpCost} * kTileSamples * tile.count() *
                        countOf(grids[grid].components);
        }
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
    rowCost = static_cast<size_t>(cost / key.out[1]) + key.out[0];
}

RowRange CpuPlan::rowsOf(int grid, RowRange band) const
{
    const int rowsInSample = grid == kChromaGrid ? 1 << request.out.format->chromaShiftY : 1;
    // Interlaced 4:2:0 has one more row at heights such as 486.
    return {divideUp(band.begin, rowsInSample),
            band.end == key.out[1] ? grids[grid].height : divideUp(band.end, rowsInSample)};
}

void CpuPlan::chooseStages()
{
    const PixelFormat &out = *request.out.format;
    // A new stage is added in this loop.
    for (const int grid : {kFullGrid, kChromaGrid}) {
        if (grids[grid].components == 0)
            continue;
        if (color.map) {
            stages[grid].push_back(std::make_unique<ColorMapStage>(*color.map, key.peak));
            rowCost += size_t{kColorMapCost} * grids[grid].width * grids[grid].height / key.out[1];
        }
        const ConversionStage conversion(color, grids[grid].components, lowestSample(out.depth));
        if (!conversion.changesNothing())
            stages[grid].push_back(std::make_unique<ConversionStage>(conversion));
    }
    // The sink can take over a conversion to RGB, if that is the only stage.
    convertsInSink = color.toRgb && stages[kFullGrid].size() == 1 &&
                     FrameWriter::convertsWhileWriting(out, request.tensor) &&
                     !(out.hasAlpha() && request.in.format->hasAlpha());
}

const std::string &CpuPlan::text() const
{
    if (text_.empty()) {
        text_ = describePlan(request, key,
                             (access.transposed ? " -> transpose" : "") +
                                 (loop ? std::string(" -> fused ") + loopName_ : "") +
                                 (takesSteps ? describeSteps() : ""));
    }
    return text_;
}

std::string CpuPlan::describeSteps() const
{
    std::string steps = describeTaps(grids, weightsByAlpha());
    const int busier =
        stages[kChromaGrid].size() > stages[kFullGrid].size() ? kChromaGrid : kFullGrid;
    for (const std::unique_ptr<Stage> &stage : stages[busier])
        steps += convertsInSink ? "" : std::string(" -> ") + stage->name();
    return steps + (key.hasBorders() ? " -> borders" : "") +
           (convertsInSink ? " -> store-as-rgb" : "");
}

} // namespace clvideo::chain
