// SPDX-License-Identifier: LGPL-2.1-or-later
#include "chain/kernel_settings.h"

#include "color/device_color_map.h"
#include "formats/kernel_formats.h"

namespace clvideo::chain {
namespace {

// Describes a component in one number. See kernels/formats/load.cl.
int describe(const Component &component)
{
    return component.plane << 10 | component.wordBytes << 6 | component.shift;
}

} // namespace

KernelSettings::KernelSettings(const ColorConversion &color)
{
    for (int output = 0; output < 4; output++) {
        const Formula &formula = color.formulas[output];
        std::copy(formula.weights.begin(), formula.weights.end(), weights[output].s);
        biases.s[output] = formula.bias;
        shifts.s[output] = formula.shift;
    }
    if (color.toRgb) {
        const KernelMatrix matrix(*color.toRgb);
        weights[0] = matrix.gains;
        weights[1] = matrix.biases;
    }
}

void KernelSettings::setBackground(const std::array<Sample, 4> &color, const PixelFormat &out)
{
    for (int component = 0; component < 4; component++)
        background.s[component] = toCode(color[component], sampleDepth(out));
}

void defineFormats(opencl::BuildOptions &options, const Request &request, const PixelFormat &out)
{
    constexpr std::array kInputs = {"IN_0", "IN_1", "IN_2", "IN_3"};
    constexpr std::array kOutputs = {"OUT_0", "OUT_1", "OUT_2", "OUT_3"};
    const PixelFormat &in = *request.in.format;
    for (int component = 0; component < 4; component++) {
        options.define(kInputs[component], describe(in.components[component]))
            .define(kOutputs[component], describe(out.components[component]));
    }
    options.define("IN_DEPTH", in.depth)
        .define("IN_SWAPPED", in.bigEndian)
        .define("PACKING", static_cast<int>(in.packing))
        .define("TILE_WIDTH", std::max(in.tiles[0].width, 1))
        .define("LUMA_TILE_HEIGHT", std::max(in.tiles[0].height, 1))
        .define("CHROMA_TILE_HEIGHT", std::max(in.tiles[1].height, 1))
        .define("OUT_DEPTH", sampleDepth(out))
        .define("OUT_SWAPPED", out.bigEndian)
        .define("ELEMENT_BYTES", request.tensor ? elementBytes(*request.tensor) : 0);
}

void defineConversion(opencl::BuildOptions &options, const Request &request,
                      const ColorConversion &color, const PixelFormat &out, int grid)
{
    const int written = componentsOn(out, grid);
    const int read = color.inputsFor(written);
    int copied = 0;
    for (int component = 0; component < 4; component++)
        copied |= color.formulas[component].copies ? 1 << component : 0;
    options.define("FULL", read & componentsOn(*request.in.format, kFullGrid))
        .define("CHROMA", read & componentsOn(*request.in.format, kChromaGrid))
        .define("WRITTEN", written)
        .define("COPIED", copied & written)
        .define("TO_RGB", color.toRgb.has_value());
    defineColorMap(options, color.map);
    if (out.isPackedRgb() && !request.tensor)
        defineOutput(options, out);
}

bool hasWideKernel(const PixelFormat &in, const PixelFormat &out)
{
    return in.packing == Packing::Words && in.depth == 8 && in.u().wordBytes <= 4 &&
           out.depth == 8 && !out.packsPixelPairs();
}

bool inWholeWords(const PixelFormat &in, const PixelFormat &out, int elementBytes,
                  const OutputGrid &grid, const KernelFrames &frames)
{
    for (int component = 0; component < 4; component++) {
        const Component &from = in.components[component];
        if (in.has(component) && from.wordBytes != 3 &&
            !frames.in.rowsAligned(from.plane, from.wordBytes))
            return false;
        // Four columns are stored as vectors of one, two or four words.
        const Component &to = out.components[component];
        const int words = to.wordBytes * elementBytes;
        if ((grid.components >> component & 1) != 0 &&
            !frames.out.rowsAligned(to.plane, 4 * std::min(words & -words, 4)))
            return false;
    }
    return grid.width % kWideColumns == 0 && !grid.picture.empty();
}

} // namespace clvideo::chain
