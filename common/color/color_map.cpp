// SPDX-License-Identifier: LGPL-2.1-or-later
#include "color/color_map.h"

#include "color/light.h"

#include <cmath>
#include <cstring>

namespace clvideo::chain {
namespace {

constexpr int kStop = 1 << kStopBits;

int16_t rounded(double value)
{
    return static_cast<int16_t>(std::lround(value));
}

ColorMap::Mix mixOf(const Rgb &weights)
{
    return {rounded(std::ldexp(weights[0], ColorMap::kMixBits)),
            rounded(std::ldexp(weights[2], ColorMap::kMixBits))};
}

int levelOfMix(const ColorMap::Mix &mix, const ColorMap::Pixel &light)
{
    const int sum = (light[1] << ColorMap::kMixBits) + mix[0] * (light[0] - light[1]) +
                    mix[1] * (light[2] - light[1]);
    const auto value = static_cast<float>(sum & ColorMap::kKeptBits);
    if (value <= 0)
        return INT16_MIN;
    int32_t bits = 0;
    std::memcpy(&bits, &value, sizeof bits);
    return ColorMap::levelOf((bits >> (23 - kStopBits)) - ColorMap::kFloatBias);
}

} // namespace

ToneMap::ToneMap(double peak)
{
    peak = std::min(peak, brightestOf(Transfer::Pq));
    if (peak <= kSdrWhite)
        return;
    const ToneCurve curve(peak);
    top = 0;
    peakLevel = rounded(kStop * std::log2(peak / kSdrWhite));
    span = std::max<int>(rounded(kStop * std::log2(peak / curve.knee())), 1);
    while (span << (stretch + 1) <= INT16_MAX)
        stretch++;
    const auto dropAt = [&](double stretched) {
        const double level = peakLevel - std::ldexp(stretched, -stretch);
        const double light = std::min(kSdrWhite * std::exp2(level / kStop), peak);
        return std::ldexp(std::log2(kSdrWhite / curve(light)), kStopBits + kDropBits);
    };
    drop = Spline(dropAt, span << stretch);
}

Curve::Curve(const std::function<double(double)> &curve, bool exact)
{
    if (!exact) {
        spline = Spline(curve);
        return;
    }
    table.resize(INT16_MAX + 1);
    for (int x = 1; x <= INT16_MAX; x++)
        table[x] = rounded(std::min<double>(curve(x), INT16_MAX));
}

ColorMap::ColorMap(const ColorSpace &from, double white, const ColorSpace &to, int outDepth)
    : luminance(mixOf(luminanceWeights(from.primaries))), mapsTones(from.isHdr() && !to.isHdr())
{
    const Matrix3 matrix = gamutMatrix(from.primaries, to.primaries);
    std::transform(matrix.begin(), matrix.end(), gamut.begin(), mixOf);
    const double gamma = systemGammaOf(from.transfer) / systemGammaOf(to.transfer);
    systemGamma = rounded(std::ldexp(gamma - 1, 15));

    // The half makes up for the bits of the float that are cut off, and the roots for the rounding.
    const double stops = std::log2(brightestOf(from.transfer) / brightestOf(to.transfer));
    const double level = kStop * stops / systemGammaOf(to.transfer) + 0.5;
    brightest = rounded(std::ceil(level));
    const double highestRoot = std::exp2(15 + (level - brightest) / (2 * kStop * gamma));
    root = Curve(
        [&](double twice) {
            return highestRoot * std::sqrt(toLinear(from.transfer, twice / (2 * white)));
        },
        outDepth > 8);
    // Eight pieces cannot follow HLG's knee.
    signal = Curve(
        [&](double index) {
            return INT16_MAX * toSignal(to.transfer, std::exp2((index - INT16_MAX) / kStop));
        },
        outDepth > 8 || to.transfer == Transfer::Hlg);
}

ColorMap::Pixel ColorMap::operator()(const Pixel &samples, const ToneMap &tones) const
{
    const auto term = [&](int component, int gain) {
        return multiplyFraction(widened(samples[component]), gains[gain]);
    };
    const int luma = term(0, 0);
    Pixel values =
        fromRgb ? Pixel{luma, term(1, 0), term(2, 0)}
                : Pixel{luma + term(2, 1), luma + term(2, 2) + term(1, 3), luma + term(1, 4)};
    for (int &value : values)
        value = root(2 * std::clamp(value + bias, 0, kMaxSignal));

    const int highest = values[0] | values[1] | values[2] | 1;
    const int doublings = std::min(__builtin_clz(highest) - 17, kMaxDoublings);
    for (int &value : values)
        value = multiplyFraction(value << doublings, value << doublings);

    const int scaled = 2 * doublings * kStop;
    int lowering = scaled - brightest;
    if (systemGamma != 0)
        lowering -= multiplyFraction(saturate(levelOfMix(luminance, values) - scaled), systemGamma);
    Pixel levels = {levelOfMix(gamut[0], values), levelOfMix(gamut[1], values),
                    levelOfMix(gamut[2], values)};
    lowering += tones(saturate(*std::max_element(levels.begin(), levels.end()) - lowering));
    for (int &level : levels)
        level = signal(std::clamp(level - lowering + INT16_MAX, 0, INT16_MAX));
    return levels;
}

} // namespace clvideo::chain
