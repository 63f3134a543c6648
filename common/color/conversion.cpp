// SPDX-License-Identifier: LGPL-2.1-or-later
#include "color/conversion.h"

#include "color/light.h"

#include <cmath>

namespace clvideo::chain {
namespace {

// Nominal values run from 0 to 1, and those of chroma from -0.5 to 0.5.
using Weights = std::array<double, 4>;
using RealMatrix = std::array<Weights, 4>;

constexpr RealMatrix kIdentity = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}};

// A component's working sample is zero + span * its nominal value.
struct Range {
    Range(const PixelFormat &format, bool fullRange, int component)
    {
        const int depth = sampleDepth(format);
        const bool full = fullRange || component == PixelFormat::kAlpha;
        const bool chroma = format.hasChroma() && (component == 1 || component == 2);
        zero = toSample((chroma ? 128 : full ? 0 : 16) << (depth - 8), depth);
        span = (full ? (1 << depth) - 1 : (chroma ? 224 : 219) << (depth - 8))
               << sampleShift(depth);
    }

    int zero;
    double span;
};

RealMatrix yuvFromRgb(Matrix matrix)
{
    const LumaWeights luma = lumaWeights(matrix);
    const double u = 0.5 / (1 - luma.blue);
    const double v = 0.5 / (1 - luma.red);
    return {{{luma.red, luma.green(), luma.blue, 0},
             {-u * luma.red, -u * luma.green(), 0.5, 0},
             {0.5, -v * luma.green(), -v * luma.blue, 0},
             kIdentity[3]}};
}

RealMatrix rgbFromYuv(Matrix matrix)
{
    const LumaWeights luma = lumaWeights(matrix);
    const double u = 2 * (1 - luma.blue);
    const double v = 2 * (1 - luma.red);
    return {{{1, 0, v, 0},
             {1, -u * luma.blue / luma.green(), -v * luma.red / luma.green(), 0},
             {1, u, 0, 0},
             kIdentity[3]}};
}

RealMatrix fromRgb(const PixelFormat &out, Colorimetry to)
{
    return out.isRgb() ? kIdentity : yuvFromRgb(out.hasChroma() ? to.matrix : Matrix::Bt601);
}

RealMatrix matrixBetween(const PixelFormat &in, Colorimetry from, const PixelFormat &out,
                         Colorimetry to)
{
    if (!in.isRgb() && out.model == ColorModel::Gray)
        return kIdentity;
    const RealMatrix first = in.isRgb() ? kIdentity : rgbFromYuv(from.matrix);
    const RealMatrix second = fromRgb(out, to);
    RealMatrix product{};
    for (int row = 0; row < 4; row++) {
        for (int column = 0; column < 4; column++) {
            for (int inner = 0; inner < 4; inner++)
                product[row][column] += second[row][inner] * first[inner][column];
        }
    }
    return product;
}

// Rounding the running sum keeps the total, so grey stays grey.
std::array<int16_t, 4> quantise(const Weights &gains, int bits)
{
    std::array<int16_t, 4> weights{};
    RunningSum sum(std::ldexp(1, bits));
    for (int index = 0; index < 4; index++)
        weights[index] = sum.add(gains[index]);
    return weights;
}

// Returns the most fractional bits with which the weights fit 16 bits, and every sum fits 32.
int shiftFor(const Weights &gains)
{
    double total = 0;
    for (const double gain : gains)
        total += std::abs(gain);
    int shift = 14;
    while (std::ldexp(2 * total + 1, shift) > UINT16_MAX - 8)
        shift--;
    return shift;
}

// Returns whether weights in 256ths keep every 8-bit result within 1 of the real one.
bool byteWeightsSuffice(const Weights &gains)
{
    const std::array<int16_t, 4> weights = quantise(gains, 8);
    double over = 0;
    double under = 0;
    for (int index = 0; index < 3; index++) {
        const double error = 255 * (weights[index] / 256.0 - gains[index]);
        (error > 0 ? over : under) += std::abs(error);
    }
    return std::max(over, under) < 0.49 && weights[0] + weights[1] + weights[2] <= 256;
}

// This describes the samples that a ColorMap gives.
constexpr PixelFormat kMappedRgb = {"", ColorModel::Rgb, 15, 3, 0, 0, {{{0, 2}, {1, 2}, {2, 2}}}};

// Grey has no primaries, so it takes the target's.
ColorSpace spaceOf(const VideoType &source, const VideoType &target)
{
    return {source.space.transfer,
            (source.format->model == ColorModel::Gray ? target : source).space.primaries};
}

ColorMap makeMap(const VideoType &source, const VideoType &target)
{
    const PixelFormat &in = *source.format;
    const bool deep = in.depth == 16;
    // Returns what a gain of 1 makes of the component's whole range.
    const auto unitOf = [&](int component) {
        return std::ldexp(Range(in, source.colorimetry.fullRange, component).span,
                          deep ? -15 : -14);
    };
    const double white = std::floor(ColorMap::kMaxSignal / unitOf(0)) * unitOf(0);
    const auto gain = [&](double weight, int component) {
        return static_cast<int16_t>(std::lround(weight * white / unitOf(component)));
    };

    ColorMap map(spaceOf(source, target), white, target.space, target.format->depth);
    map.deep = deep;
    map.fromRgb = in.isRgb();
    map.gains = {gain(1, 0)};
    if (in.hasChroma()) {
        const RealMatrix matrix = rgbFromYuv(source.colorimetry.matrix);
        map.gains = {gain(1, 0), gain(matrix[0][2], 2), gain(matrix[1][2], 2),
                     gain(matrix[1][1], 1), gain(matrix[2][1], 1)};
    }
    // Neutral chroma is 0 once it is widened, so only black needs a bias.
    const int black = Range(in, source.colorimetry.fullRange, 0).zero;
    map.bias = static_cast<int16_t>(-multiplyFraction(map.widened(black), map.gains[0]));
    return map;
}

} // namespace

bool changesColorSpace(const VideoType &source, const VideoType &target)
{
    return !(spaceOf(source, target) == target.space);
}

int Formula::inputs() const
{
    int bits = 0;
    for (int index = 0; index < 4; index++)
        bits |= weights[index] != 0 ? 1 << index : 0;
    return bits;
}

ColorConversion::ColorConversion(const VideoType &source, const VideoType &target)
    : to_(target), colorsIn_(source.format->model == ColorModel::Gray ? 0b1 : 0b111)
{
    if (changesColorSpace(source, target))
        map = makeMap(source, target);
    const PixelFormat &in = map ? kMappedRgb : *source.format;
    const PixelFormat &out = *target.format;
    const Colorimetry from = map ? Colorimetry{{}, true} : source.colorimetry;
    const Colorimetry to = target.colorimetry;
    const auto holderOf = [&](int input) -> const PixelFormat & {
        return input == PixelFormat::kAlpha ? *source.format : in;
    };
    const auto rangeOf = [&](int input) { return Range(holderOf(input), from.fullRange, input); };
    if (!in.isRgb() && in.depth < 16 && out.isRgb() && out.depth <= 8)
        toRgb.emplace(from, in.depth, false, !to.fullRange);

    const RealMatrix matrix = matrixBetween(in, from, out, to);
    for (int output = 0; output < 4; output++) {
        const Range range(out, to.fullRange, output);
        Weights gains{};
        for (int input = 0; input < 4; input++)
            gains[input] = holderOf(input).has(input)
                               ? matrix[output][input] * range.span / rangeOf(input).span
                               : 0;

        Formula &formula = formulas[output];
        formula.shift = shiftFor(gains);
        formula.weights = quantise(gains, formula.shift);
        if (output == 0 && in.inRgbFamily() && out.depth == 8 && out.chromaShiftY != 0 &&
            byteWeightsSuffice(gains)) {
            coarseLuma = true;
            formula.weights = quantise(gains, 8);
            for (int16_t &weight : formula.weights)
                weight = static_cast<int16_t>(weight << (formula.shift - 8));
        }

        const bool opaque = output == PixelFormat::kAlpha && !source.format->hasAlpha();
        const int unit = 1 << formula.shift;
        int64_t bias = int64_t{opaque ? kOpaque : range.zero} * unit;
        for (int input = 0; input < 4; input++)
            bias -= int64_t{formula.weights[input]} * rangeOf(input).zero;
        formula.copies =
            bias == 0 && formula.inputs() == 1 << output && formula.weights[output] == unit &&
            (holderOf(output).depth == 16) == (out.depth == 16) && !((toRgb || map) && output < 3);
        formula.bias = static_cast<int32_t>(bias + unit / 2);
    }
}

int ColorConversion::inputsFor(int outputs) const
{
    int bits = 0;
    for (int output = 0; output < 4; output++)
        bits |= (outputs >> output & 1) != 0 ? formulas[output].inputs() : 0;
    return map && (bits & 0b111) != 0 ? (bits & ~0b111) | colorsIn_ : bits;
}

std::array<Sample, 4> ColorConversion::colorOf(uint32_t argb) const
{
    const RealMatrix matrix = fromRgb(*to_.format, to_.colorimetry);
    const auto part = [&](int shift) { return (argb >> shift & 255) / 255.0; };
    const Rgb rgb = signalsIn(to_.space, {part(16), part(8), part(0)});
    const Weights values = {rgb[0], rgb[1], rgb[2], part(24)};
    const int depth = sampleDepth(*to_.format);
    std::array<Sample, 4> color{};
    for (int output = 0; output < 4; output++) {
        const Range range(*to_.format, to_.colorimetry.fullRange, output);
        double sample = range.zero - lowestSample(depth);
        for (int input = 0; input < 4; input++)
            sample += range.span * matrix[output][input] * values[input];
        const auto code = static_cast<int>(std::lround(std::ldexp(sample, -sampleShift(depth))));
        color[output] = toSample(std::clamp(code, 0, (1 << depth) - 1), depth);
    }
    return color;
}

} // namespace clvideo::chain
