// SPDX-License-Identifier: LGPL-2.1-or-later
// Defines which samples each output pixel is made from. The SIMD code and kernels/convert.cl do
// exactly the same. pipeline/yuv_to_rgb.h defines the scale of the samples, and the matrix.
#pragma once

#include "convert/parameters.h"
#include "pipeline/yuv_to_rgb.h"

namespace clvideo::convert {

using pipeline::kNeutralChroma;
using pipeline::kSampleBits;

// The parameters of a conversion, and all that follows from them.
struct Plan {
    explicit Plan(const Parameters &from);

    // Returns how far a pixel lies past the chroma sample that covers it. The unit is an eighth of
    // the distance between chroma samples.
    int eighthsX(int x) const;

    Parameters parameters;
    // These are the two chroma components, in the order that the matrix takes them.
    Component a;
    Component b;
    pipeline::YuvToRgb matrix;
};

// The start of one row of each component.
struct Rows {
    const uint8_t *luma;
    const uint8_t *a;
    const uint8_t *b;
};

// The input for row `y` of the stored frame. Its chroma lies `eighths` of the way from its own
// chroma rows to the neighbouring ones.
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

// Returns a chroma sample of the row, resampled vertically. An index outside the row is clamped.
ChromaPair chromaAt(const Plan &plan, const RowInput &input, int index);

// Returns luma, a and b for column `x` of the stored frame.
std::array<int, 3> samplesAt(const Plan &plan, const RowInput &input, int x);

// Converts columns [begin, end) of the stored frame without SIMD. The first pixel goes to `out`.
void convertPixels(const Plan &plan, const RowInput &input, int begin, int end, uint8_t *out);

} // namespace clvideo::convert
