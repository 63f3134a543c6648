// SPDX-License-Identifier: LGPL-2.1-or-later
// Writes the commonest tensor, planes of 32-bit floats, straight from rows of Y, U and V.
#pragma once

#include "color/yuv_to_rgb.h"
#include "formats/tensor.h"
#include "rows/row.h"

namespace clvideo::chain {

// One row of each plane. The arrays are in the order red, green, blue.
struct FloatRows {
    std::array<uint8_t *, 3> out;
    int width;
    // A float is (code - offset) * scale.
    std::array<float, 3> offsets;
    std::array<float, 3> scales;
    std::array<int, 3> borderCodes;
    bool streaming;
};

inline FloatRows floatRowsOf(const PixelFormat &format, const HostImage &image, int y,
                             const TensorEncoder &tensor, const std::array<Sample, 4> &border,
                             bool streaming)
{
    FloatRows rows{{}, image.width, {}, {}, {}, streaming};
    for (int component = 0; component < 3; component++) {
        const int plane = format.components[component].plane;
        rows.out[component] = image.row(plane, y);
        rows.offsets[component] = tensor.offset(plane);
        rows.scales[component] = tensor.scale(plane);
        rows.borderCodes[component] = toCode(border[component], 8);
    }
    return rows;
}

// Converts `count` pixels to the columns from `x` on, and gives the other columns the border. The
// matrix's first channel is red.
void storeAsFloats(const YuvToRgb &matrix, const ConstRow &in, int x, int count,
                   const FloatRows &rows);

} // namespace clvideo::chain
