// SPDX-License-Identifier: LGPL-2.1-or-later
#include "convert/scale_plan.h"

namespace clvideo::convert {
namespace {

using pipeline::Sampling;

std::array<int, 3> sizesOf(const PixelFormat &format, const Geometry &geometry)
{
    // Interlaced 4:2:0 output may have one more chroma row than half its height.
    const int chromaRows = format.packing == Packing::Words
                               ? geometry.planes[format.u().plane].rows
                               : divideUp(geometry.height, 1 << format.chromaShiftY);
    return {geometry.width, geometry.height, chromaRows};
}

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

pipeline::ColorConversion colorConversionOf(const ScaleParameters &parameters)
{
    return {*parameters.in.format, parameters.in.colorimetry, *parameters.out.format,
            parameters.out.colorimetry};
}

Parameters converterParameters(const ScaleParameters &parameters, const PixelFormat &in)
{
    return {&in,
            parameters.out.format,
            parameters.in.colorimetry,
            parameters.resampler,
            parameters.in.site,
            !parameters.out.colorimetry.fullRange};
}

ScalePlan::Key::Key(const ScaleParameters &parameters, const ScaleSettings &settings,
                    const Geometry &input, const Geometry &output)
    : transform(settings.framing.transform(input.picture, output.width, output.height)),
      interlaced(input.interlaced && !transform.orientation.transposed),
      in(sizesOf(*parameters.in.format, input)), out(sizesOf(*parameters.out.format, output))
{
}

bool ScalePlan::Key::operator==(const Key &other) const
{
    return transform == other.transform && interlaced == other.interlaced && in == other.in &&
           out == other.out;
}

ScalePlan::ScalePlan(const ScaleParameters &parameters, const pipeline::ColorConversion &color,
                     const Key &planKey)
    : key(planKey)
{
    const auto &[source, destination, orientation] = key.transform;
    const Rect turned =
        orientation.transposed ? Rect{source.y, source.x, source.height, source.width} : source;
    const pipeline::AxisMap across{turned.x,          turned.width,      destination.x,
                                   destination.width, orientation.flipX, false};
    const pipeline::AxisMap down{turned.y,           turned.height,     destination.y,
                                 destination.height, orientation.flipY, key.interlaced};

    for (const int index : {kFullGrid, kChromaGrid}) {
        OutputGrid &grid = grids[index];
        grid.components = componentsOn(*parameters.out.format, index);
        if (grid.components == 0)
            continue;
        const auto [outX, outY] = samplingOf(parameters.out, index, key.out);
        grid.width = outX.count;
        grid.height = outY.count;
        if (destination.empty())
            continue;
        const auto [left, right] = pipeline::outputSpan(across, outX);
        const auto [top, bottom] = pipeline::outputSpan(down, outY);
        grid.picture = {left, top, right - left, bottom - top};
        const pipeline::Filter filter{parameters.method, !key.transform.keepsSize(),
                                      parameters.resampler == Resampler::Linear,
                                      index == kChromaGrid};

        for (const int from : {kFullGrid, kChromaGrid}) {
            pipeline::Resampling &input = grid.inputs[from];
            input.components =
                color.inputsFor(grid.components) & componentsOn(*parameters.in.format, from);
            if (input.components == 0)
                continue;
            const std::array<Sampling, 2> in = samplingOf(parameters.in, from, key.in);
            input.across = makeTaps(across, in[orientation.transposed ? 1 : 0], outX, filter);
            input.down = makeTaps(down, in[orientation.transposed ? 0 : 1], outY, filter);
        }
    }
}

} // namespace clvideo::convert
