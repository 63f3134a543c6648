// SPDX-License-Identifier: LGPL-2.1-or-later
#include "chain/grids.h"

namespace clvideo::chain {
namespace {

// Returns the sampling of a grid along x and along y.
std::array<Sampling, 2> samplingOf(const VideoType &type, int grid, const std::array<int, 3> &sizes)
{
    const PixelFormat &format = *type.format;
    if (grid == kFullGrid)
        return {{{0, false, sizes[0]}, {0, false, sizes[1]}}};
    return {{{format.chromaShiftX, type.site.cositedX, format.chromaWidth(sizes[0])},
             {format.chromaShiftY, type.site.cositedY, sizes[2]}}};
}

} // namespace

int componentsOn(const PixelFormat &format, int grid)
{
    int bits = 0;
    for (int component = 0; component < 4; component++)
        bits |= format.has(component) && format.isSubsampled(component) == (grid == kChromaGrid)
                    ? 1 << component
                    : 0;
    return bits;
}

Grids makeGrids(const Request &request, const ColorConversion &color, const PlanKey &key)
{
    Grids grids;
    const auto &[source, destination, orientation] = key.transform;
    const Rect turned =
        orientation.transposed ? Rect{source.y, source.x, source.height, source.width} : source;
    AxisMap across{turned.x,          turned.width,      destination.x,
                   destination.width, orientation.flipX, false};
    AxisMap down{turned.y,           turned.height,     destination.y,
                 destination.height, orientation.flipY, key.interlaced};
    (orientation.transposed ? across : down).field = key.field;

    for (const int index : {kFullGrid, kChromaGrid}) {
        OutputGrid &grid = grids[index];
        grid.components = componentsOn(*request.out.format, index);
        if (grid.components == 0)
            continue;
        const auto [outX, outY] = samplingOf(request.out, index, key.out);
        grid.width = outX.count;
        grid.height = outY.count;
        if (destination.empty())
            continue;
        const auto [left, right] = outputSpan(across, outX);
        const auto [top, bottom] = outputSpan(down, outY);
        grid.picture = {left, top, right - left, bottom - top};
        const Filter filter{request.method, key.scales(),
                            request.resampler == ChromaResampler::Linear, index == kChromaGrid};

        for (const int from : {kFullGrid, kChromaGrid}) {
            Resampling &input = grid.inputs[from];
            input.components =
                color.inputsFor(grid.components) & componentsOn(*request.in.format, from);
            if (input.components == 0)
                continue;
            const std::array<Sampling, 2> in = samplingOf(request.in, from, key.in);
            input.across =
                makeTaps(across, in[orientation.transposed ? 1 : 0], outX, filter).withoutSteps();
            input.down = makeTaps(down, in[orientation.transposed ? 0 : 1], outY, filter);
        }
    }
    return grids;
}

std::string describeTaps(const Grids &grids, bool byAlpha)
{
    int across = 0;
    int down = 0;
    for (const OutputGrid &grid : grids) {
        for (const Resampling &input : grid.inputs) {
            across = std::max(across, input.across.maxCount);
            down = std::max(down, input.down.maxCount);
        }
    }
    return " -> resample " + std::to_string(across) + "x" + std::to_string(down) +
           (byAlpha ? " by alpha" : "");
}

} // namespace clvideo::chain
