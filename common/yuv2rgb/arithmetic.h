// SPDX-License-Identifier: LGPL-2.1-or-later
// The fixed-point arithmetic that defines the output. The SIMD code and kernels/yuv2rgb.cl do
// exactly this, in other shapes.
//
// Samples are scaled to 15 bits, which leaves room to interpolate chroma without rounding.
// Channels are summed with 5 fractional bits. Every step fits a 16-bit lane.
#pragma once

#include "yuv2rgb/parameters.h"

namespace clvideo::yuv2rgb {

constexpr int kSampleBits = 15;
constexpr int kFractionBits = 5;
constexpr int kNeutralChroma = 1 << (kSampleBits - 1);

// One instruction on both x86 and NEON.
constexpr int multiply(int sample, int gain)
{
    return (sample * gain + (1 << 14)) >> 15;
}

// "First" and "last" are the channels either side of green in memory, and `a` and `b` the chroma
// components that drive them. So RGB and BGR differ only in these numbers.
struct Plan {
    explicit Plan(const Parameters &from);

    Parameters parameters;
    Component a;
    Component b;

    int16_t lumaGain;
    int16_t firstGain;
    int16_t greenGainA;
    int16_t greenGainB;
    int16_t lastGain;
    // These take out black and neutral chroma, and round.
    int16_t firstBias;
    int16_t greenBias;
    int16_t lastBias;

    // How far a pixel lies past the chroma sample that covers it, in eighths of their spacing.
    int eighthsX(int x) const;
};

// The chroma for a row lies `eighths` of the way from one chroma row to another.
struct RowTap {
    int row;
    int neighbour;
    int eighths;
};

RowTap chromaRows(const Plan &plan, const Geometry &in, int y);

// Where each component's row starts.
struct Rows {
    const uint8_t *luma;
    const uint8_t *a;
    const uint8_t *b;
};

// The rows for one row of output, and those that interpolation leans towards.
struct RowInput {
    RowInput(const Plan &plan, const HostImage &in, int y);

    Rows own;
    Rows neighbour;
    int eighths;
    int chromaWidth;
};

struct ChromaPair {
    int a;
    int b;
};

// Chroma sample `index` of the row, resampled vertically. An index outside the row is clamped.
ChromaPair chromaAt(const Plan &plan, const RowInput &input, int index);

// Converts pixels [begin, end) of the stored row one by one. `out` is where the first one goes.
void convertPixels(const Plan &plan, const RowInput &input, int begin, int end, uint8_t *out);

} // namespace clvideo::yuv2rgb
