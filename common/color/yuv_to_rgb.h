// SPDX-License-Identifier: LGPL-2.1-or-later
// The fixed-point arithmetic that turns YUV into 8-bit RGB. The SIMD code and the kernels do
// exactly what is defined here.
//
// Samples are scaled to 15 bits, which leaves room to interpolate chroma without rounding. Channels
// are summed with 5 fractional bits. Every step fits a 16-bit lane.
#pragma once

#include "image/colorimetry.h"

namespace clvideo::chain {

constexpr int kSampleBits = 15;
constexpr int kFractionBits = 5;
constexpr int kNeutralChroma = 1 << (kSampleBits - 1);

// "First" and "last" are the channels before and after green in memory. `a` is the chroma component
// that the first channel depends on, and `b` the other one. So RGB and BGR differ only in these
// numbers.
struct YuvToRgb {
    // `depth` is the number of bits in a stored sample. Limited output runs from 16 to 235.
    YuvToRgb(Colorimetry colorimetry, int depth, bool blueFirst, bool limitedOutput);

    // Returns the first channel, green and the last channel.
    std::array<uint8_t, 3> operator()(int luma, int a, int b) const;

    // Returns the same conversion with the first and the last channel exchanged, and `a` and `b`
    // too.
    YuvToRgb reversed() const;

    int16_t lumaGain;
    int16_t firstGain;
    int16_t greenGainA;
    int16_t greenGainB;
    int16_t lastGain;
    // The biases subtract black and neutral chroma, and add a half for rounding.
    int16_t firstBias;
    int16_t greenBias;
    int16_t lastBias;
};

} // namespace clvideo::chain
