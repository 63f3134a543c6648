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

// Returns the maps along the output's x and y.
std::array<AxisMap, 2> axesOf(const PlanKey &key)
{
    const auto &[source, destination, orientation] = key.transform;
    const Rect turned =
        orientation.transposed ? Rect{source.y, source.x, source.height, source.width} : source;
    AxisMap across{turned.x,          turned.width,      destination.x,
                   destination.width, orientation.flipX, false};
    AxisMap down{turned.y,           turned.height,     destination.y,
                 destination.height, orientation.flipY, key.interlaced};
    (orientation.transposed ? across : down).field = key.field;
    return {across, down};
}

// Returns the sampling of a grid of the input, along the output's x and y.
std::array<Sampling, 2> turnedSamplingOf(const Request &request, const PlanKey &key, int grid)
{
    const auto [x, y] = samplingOf(request.in, grid, key.in);
    return key.transform.orientation.transposed ? std::array{y, x} : std::array{x, y};
}

// One axis of a picture that may reach beyond the output. Its taps are made for an output that
// holds all of it, so that a part has the bytes that it has in the whole.
struct WholeAxis {
    WholeAxis(const AxisMap &axis, const Sampling &grid) : map(axis), out(grid)
    {
        const int before = divideUp(std::max(-map.begin, 0), 1 << grid.shift);
        map.begin += before << grid.shift;
        out.count =
            std::max(grid.count + before, divideUp(map.begin + map.length, 1 << grid.shift));
        const auto [left, right] = outputSpan(map, out);
        begin = std::max(left - before, 0);
        count = std::min(right - before, grid.count) - begin;
        skipped = begin + before - left;
    }

    AxisMap map;
    Sampling out;
    // The real output has `count` of the picture's samples, from its sample `begin` on.
    int begin;
    int count;
    int skipped; // This many come before them.
};

Filter filterFor(const Request &request, const PlanKey &key, int grid)
{
    return {request.method, key.scales(), request.resampler == ChromaResampler::Linear,
            grid == kChromaGrid};
}

// `components` are the bits of those that the grid needs from the input.
Mesh makeMesh(const Request &request, const PlanKey &key, const OutputGrid &grid,
              const std::array<Sampling, 2> &out, int components)
{
    const bool nearest = request.method == ScaleMethod::Nearest;
    std::array<Lookup, 2> lookups;
    std::optional<Size> spacing;
    for (const int from : {kChromaGrid, kFullGrid}) {
        const auto [inX, inY] = samplingOf(request.in, from, key.in);
        const Field x(inX, false, 0);
        const Field y(inY, key.field.has_value(), key.field.value_or(0));
        lookups[from] = {components & componentsOn(*request.in.format, from),
                         {x, key.picture.x, key.picture.width, nearest},
                         {y, key.picture.y, key.picture.height, nearest}};
        if (lookups[from].components != 0 && !hasTwoTaps(request.method))
            spacing = Size{x.spacing(), y.spacing()};
    }

    const Field x(out[0], false, 0);
    const Field y(out[1], false, 0);
    const AffineMap toPixels{1.0 * x.spacing(),
                             0,
                             x.position(grid.picture.x) - x.spacing() / 2.0,
                             0,
                             1.0 * y.spacing(),
                             y.position(grid.picture.y) - y.spacing() / 2.0};
    // At an odd size, the last chroma sample lies on the picture's very edge.
    const int32_t slack = x.spacing() * y.spacing() > 1 ? 1 << (kPlaceBits - 3) : 0;
    Mesh mesh(*key.warp, {{grid.picture.width, grid.picture.height},
                          key.transform.toInput() * toPixels,
                          {key.picture.width, key.picture.height},
                          slack,
                          spacing});
    mesh.lookups = lookups;
    return mesh;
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
    const auto [across, down] = axesOf(key);
    for (const int index : {kFullGrid, kChromaGrid}) {
        OutputGrid &grid = grids[index];
        grid.components = componentsOn(*request.out.format, index);
        if (grid.components == 0)
            continue;
        const auto [outX, outY] = samplingOf(request.out, index, key.out);
        grid.width = outX.count;
        grid.height = outY.count;
        if (key.transform.destination.empty())
            continue;
        const WholeAxis x(across, outX);
        const WholeAxis y(down, outY);
        grid.picture = {x.begin, y.begin, x.count, y.count};
        if (key.warp) {
            grid.mesh =
                makeMesh(request, key, grid, {outX, outY}, color.inputsFor(grid.components));
            continue;
        }
        const Filter filter = filterFor(request, key, index);
        for (const int from : {kFullGrid, kChromaGrid}) {
            Resampling &input = grid.inputs[from];
            input.components =
                color.inputsFor(grid.components) & componentsOn(*request.in.format, from);
            if (input.components == 0)
                continue;
            const auto [inX, inY] = turnedSamplingOf(request, key, from);
            input.across =
                makeTaps(x.map, inX, x.out, filter).part(x.skipped, x.count).withoutSteps();
            TapTable rows = makeTaps(y.map, inY, y.out, filter);
            input.acrossFirst = rows.comesSecond();
            input.down = std::move(rows).part(y.skipped, y.count);
        }
    }
    return grids;
}

std::optional<std::array<TapRamp, 2>> makeRamps(const Request &request, const PlanKey &key,
                                                int from)
{
    const auto [across, down] = axesOf(key);
    const auto [inX, inY] = turnedSamplingOf(request, key, from);
    const auto [outX, outY] = samplingOf(request.out, kFullGrid, key.out);
    const Filter filter = filterFor(request, key, kFullGrid);
    const std::optional<TapRamp> x = makeRamp(across, inX, outX, filter);
    const std::optional<TapRamp> y = makeRamp(down, inY, outY, filter);
    return x && y ? std::optional(std::array{*x, *y}) : std::nullopt;
}

std::string describeTaps(const Grids &grids, bool byAlpha)
{
    int across = 0;
    int down = 0;
    for (const OutputGrid &grid : grids) {
        for (size_t index = 0; grid.mesh && index < grid.mesh->tiles.size(); index++) {
            across = std::max(across, 2 * grid.mesh->tiles[index].across);
            down = std::max(down, 2 * grid.mesh->tiles[index].down);
        }
        for (const Resampling &input : grid.inputs) {
            across = std::max(across, input.across.maxCount);
            down = std::max(down, input.down.maxCount);
        }
    }
    return (grids[kFullGrid].mesh ? " -> warp " : " -> resample ") + std::to_string(across) + "x" +
           std::to_string(down) + (byAlpha ? " by alpha" : "");
}

} // namespace clvideo::chain
