// SPDX-License-Identifier: LGPL-2.1-or-later
#include "color/yuv_to_rgb.h"

#include "rows/fixed_point.h"

#include <algorithm>
#include <cmath>

namespace clvideo::chain {
namespace {

uint8_t clampToByte(int sum)
{
    return static_cast<uint8_t>(std::clamp(sum >> kFractionBits, 0, 255));
}

} // namespace

YuvToRgb::YuvToRgb(Colorimetry colorimetry, int depth, bool blueFirst, bool limitedOutput)
{
    const bool full = colorimetry.fullRange;
    const int lumaSpan = full ? (1 << depth) - 1 : 219 << (depth - 8);
    const int chromaSpan = full ? (1 << depth) - 1 : 224 << (depth - 8);

    const LumaWeights weights = lumaWeights(colorimetry.matrix);
    const double first = blueFirst ? weights.blue : weights.red;
    const double last = blueFirst ? weights.red : weights.blue;

    // Returns the gain of a component that has this weight, and a nominal range of `span` codes.
    const auto gain = [&](double weight, int span) {
        return static_cast<int16_t>(std::lround(weight * (limitedOutput ? 219 : 255) / span *
                                                (1 << (depth + kFractionBits))));
    };
    lumaGain = gain(1, lumaSpan);
    firstGain = gain(2 * (1 - first), chromaSpan);
    lastGain = gain(2 * (1 - last), chromaSpan);
    greenGainA = gain(-2 * (1 - first) * first / weights.green(), chromaSpan);
    greenGainB = gain(-2 * (1 - last) * last / weights.green(), chromaSpan);

    // The biases use the same rounded products as a grey pixel, so its channels come out equal.
    const int black = full ? 0 : 16 << (kSampleBits - 8);
    const int common = (limitedOutput ? 16 << kFractionBits : 0) + (1 << (kFractionBits - 1)) -
                       multiplyFraction(black, lumaGain);
    firstBias = static_cast<int16_t>(common - multiplyFraction(kNeutralChroma, firstGain));
    lastBias = static_cast<int16_t>(common - multiplyFraction(kNeutralChroma, lastGain));
    greenBias = static_cast<int16_t>(common - multiplyFraction(kNeutralChroma, greenGainA) -
                                     multiplyFraction(kNeutralChroma, greenGainB));
}

YuvToRgb YuvToRgb::reversed() const
{
    YuvToRgb other = *this;
    std::swap(other.firstGain, other.lastGain);
    std::swap(other.firstBias, other.lastBias);
    std::swap(other.greenGainA, other.greenGainB);
    return other;
}

std::array<uint8_t, 3> YuvToRgb::operator()(int luma, int a, int b) const
{
    const int scaled = multiplyFraction(luma, lumaGain);
    return {clampToByte(scaled + multiplyFraction(a, firstGain) + firstBias),
            clampToByte(scaled + multiplyFraction(a, greenGainA) + multiplyFraction(b, greenGainB) +
                        greenBias),
            clampToByte(scaled + multiplyFraction(b, lastGain) + lastBias)};
}

} // namespace clvideo::chain
