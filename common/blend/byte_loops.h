// SPDX-License-Identifier: LGPL-2.1-or-later
// The SIMD loops of the blend stage, for frames of bytes. None stores a vector that it leaves as it
// was.
#pragma once

#include "blend/arithmetic.h"

#include <cstddef>

namespace clvideo::blend {

struct ByteRows {
    uint8_t *operator[](int row) const { return first + row * stride; }

    uint8_t *first;
    ptrdiff_t stride;
};

// The bytes of the layer lie as those of the frame do.
struct ByteBlend {
    ByteRows frame;
    ByteRows layer;
    int bytes;
    int rows;
    const Blending &blending;
};

// The alphas for a plane, with one for each pixel. The plane's samples are single bytes, or pairs
// that are subsampled along the row. Neither shift is above 1.
struct AlphaPlane {
    ByteRows rows;
    int shiftX;
    int shiftY;
    int channels;
};

// In these two, the frame has no alpha, and the operator is not Source.
void blendEvenly(const ByteBlend &work);
void blendPlane(const ByteBlend &work, const AlphaPlane &alphas);

// The pixels have four bytes. The frame's padding stays as it is, unless the operator is Source.
void blendPixels(const ByteBlend &work, int alphaByte, bool frameHasAlpha);

// Adds up each of so many columns of bytes.
void sumColumns(const ByteRows &from, int bytes, int rows, uint32_t *sums);

} // namespace clvideo::blend
