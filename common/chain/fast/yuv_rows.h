// SPDX-License-Identifier: LGPL-2.1-or-later
// Defines which samples each output pixel is made from. The SIMD code and
// kernels/chain/yuv_to_rgb.cl do exactly the same. color/yuv_to_rgb.h defines the scale of the
// samples, and the matrix.
#pragma once

#include "chain/fast_paths.h"

namespace clvideo::chain {

// How the loops and the kernels from YUV to RGB read their rows.
struct YuvLayout {
    // Returns nothing if they have no code for the request's rows.
    static std::optional<YuvLayout> of(const Request &request, const ColorConversion &color);

    // Returns how far a pixel lies past the chroma sample that covers it. The unit is an eighth of
    // the distance between chroma samples.
    int eighthsX(int x) const;

    PixelFormat in; // This describes the rows once they are expanded and transposed.
    const PixelFormat &out;
    ChromaSite site;
    bool interpolates;
    // These are the two chroma components, in the order that the matrix takes them.
    Component a;
    Component b;
    YuvToRgb matrix;
};

// The same for one geometry. It counts in the source's rows.
struct YuvPlan : YuvLayout {
    YuvPlan(const YuvLayout &layout, const CpuPlan &plan);

    Rect picture;
    bool upsideDown;
    bool interlaced;
    int chromaWidth;
    int chromaRows;
};

// The start of one row of each component.
struct Rows {
    const uint8_t *luma;
    const uint8_t *a;
    const uint8_t *b;
};

// The input for row `y` of the output. Its chroma lies `eighths` of the way from its own chroma
// rows to the neighbouring ones.
struct RowInput {
    RowInput(const YuvPlan &plan, RowReader &source, int y);

    Rows own;
    Rows neighbour;
    int eighths;
};

struct ChromaPair {
    int a;
    int b;
};

// Returns a chroma sample of the row, resampled vertically. An index outside the row is clamped.
ChromaPair chromaAt(const YuvPlan &plan, const RowInput &input, int index);

// Returns luma, a and b for column `x` of the row.
std::array<int, 3> samplesAt(const YuvPlan &plan, const RowInput &input, int x);

// Converts columns [begin, end) of the row without SIMD. The first pixel goes to `out`.
void convertPixels(const YuvPlan &plan, const RowInput &input, int begin, int end, uint8_t *out);

} // namespace clvideo::chain
