// SPDX-License-Identifier: LGPL-2.1-or-later
#include "debayer/arithmetic.h"

#include <cmath>

namespace clvideo::debayer {
namespace {

// Minimax fits through black and white. Their largest errors are 0.48 and 0.65 of an 8-bit code.
constexpr GammaSpline kSrgbSpline = {28583, 12043, {44095, 9526, 1628}, {1, 4, 20}};
constexpr GammaSpline kBt709Spline = {32036, 12831, {44132, 13774, 8675}, {1, 2, 4}};

constexpr int kFinestMatrixShift = 14;

double encode(Gamma gamma, double linear)
{
    if (gamma == Gamma::Srgb)
        return linear <= 0.0031308 ? 12.92 * linear : 1.055 * std::pow(linear, 1 / 2.4) - 0.055;
    return linear < 0.018 ? 4.5 * linear : 1.099 * std::pow(linear, 0.45) - 0.099;
}

GammaCurve tabulate(Gamma gamma, bool exact)
{
    GammaCurve curve{std::vector<uint16_t>(kFullScale + 1), std::nullopt};
    if (!exact)
        curve.spline = gamma == Gamma::Srgb ? kSrgbSpline : kBt709Spline;
    for (uint32_t x = 0; x <= kFullScale; x++) {
        curve.table[x] = exact ? static_cast<uint16_t>(std::lround(
                                     kFullScale * encode(gamma, x / double{kFullScale})))
                               : curve.spline->at(x);
    }
    return curve;
}

template <Gamma Kind, bool Exact>
const GammaCurve *sharedCurve()
{
    static const GammaCurve curve = tabulate(Kind, Exact);
    return &curve;
}

template <Gamma Kind>
const GammaCurve *curveFor(const Parameters &parameters)
{
    return parameters.out == &kArgb64 ? sharedCurve<Kind, true>() : sharedCurve<Kind, false>();
}

void setMatrix(Tuning &tuning, const ColourMatrix &matrix)
{
    // As many fractional bits as keep every sum within 32 bits.
    double reach = 0;
    for (size_t row = 0; row < 9; row += 3) {
        for (const double sign : {-1.0, 1.0}) {
            reach = std::max(reach, std::max(0.0, sign * matrix[row]) +
                                        std::max(0.0, sign * matrix[row + 1]) +
                                        std::max(0.0, sign * matrix[row + 2]));
        }
    }
    tuning.matrixShift = kFinestMatrixShift;
    while (std::ldexp(reach, tuning.matrixShift) > INT16_MAX - 3)
        tuning.matrixShift--;

    // Rounding the running sum keeps each row's total, and so keeps white white.
    for (size_t row = 0; row < 9; row += 3) {
        double sum = 0;
        long given = 0;
        for (size_t entry = row; entry < row + 3; entry++) {
            sum += matrix[entry];
            const long total = std::lround(std::ldexp(sum, tuning.matrixShift));
            tuning.matrix[entry] = static_cast<int32_t>(total - given);
            given = total;
        }
    }
}

} // namespace

uint16_t GammaSpline::at(uint32_t x) const
{
    const auto squared = [](uint32_t value) { return value * value >> 16; };
    const uint32_t n = kFullScale - x;
    uint32_t below = n * (slope + (n * bend >> 16)) >> 16;
    for (size_t index = 0; index < knots.size(); index++)
        below += x < knots[index] ? squared(squared((knots[index] - x) * scales[index])) : 0;
    return static_cast<uint16_t>(kFullScale - below);
}

std::optional<Levels> levelsFor(const Settings &settings, int depth)
{
    const unsigned white = settings.whiteLevel != 0 ? settings.whiteLevel : (1U << depth) - 1;
    if (settings.blackLevel >= white)
        return std::nullopt;
    return Levels{static_cast<int>(settings.blackLevel),
                  static_cast<int>(white - settings.blackLevel)};
}

Tuning tune(const Parameters &parameters, const Settings &settings, Levels levels)
{
    Tuning tuning;
    tuning.pattern = settings.pattern.value_or(parameters.pattern);
    tuning.levels = levels;
    for (const Colour colour : {kRed, kGreen, kBlue}) {
        // Rounded up, so that the white level reaches full scale.
        const double scale = std::ceil(settings.gains[colour] * kFullScale * 65536 / levels.span);
        tuning.scales[colour] = static_cast<uint32_t>(std::min<double>(scale, UINT32_MAX));
    }

    tuning.mixes = settings.matrix != kIdentity;
    if (tuning.mixes)
        setMatrix(tuning, settings.matrix);

    if (settings.gamma == Gamma::Srgb)
        tuning.gamma = curveFor<Gamma::Srgb>(parameters);
    else if (settings.gamma == Gamma::Bt709)
        tuning.gamma = curveFor<Gamma::Bt709>(parameters);
    return tuning;
}

YuvWeights::YuvWeights(Colorimetry colorimetry)
    : lumaOffset((colorimetry.fullRange ? 0 : 16 * 256) + 128)
{
    const LumaWeights luma = lumaWeights(colorimetry.matrix);
    const auto scaled = [](double span, double red, double green, double blue) {
        const auto one = [&](double weight) {
            return static_cast<uint16_t>(std::lround(weight * span * 256 * 65536 / kFullScale));
        };
        return std::array{one(red), one(green), one(blue)};
    };
    const double chromaSpan = colorimetry.fullRange ? 255 : 224;
    y = scaled(colorimetry.fullRange ? 255 : 219, luma.red, luma.green(), luma.blue);
    u = scaled(chromaSpan / 2 / (1 - luma.blue), luma.red, luma.green(), 1 - luma.blue);
    v = scaled(chromaSpan / 2 / (1 - luma.red), 1 - luma.red, luma.green(), luma.blue);
}

} // namespace clvideo::debayer
