// SPDX-License-Identifier: LGPL-2.1-or-later
// Applies the arithmetic of color_conversion.h to rows of `count` working samples.
#pragma once

#include "pipeline/color_conversion.h"

namespace clvideo::pipeline {

// The rows that the formula does not read may be null.
void applyFormula(const Formula &formula, const ConstSampleRows &in, Sample lowest, int count,
                  Sample *out);

// These take rows of Y, U and V, and a matrix whose first channel is red.

void convertToRgb(const YuvToRgb &matrix, const ConstSampleRows &in, int count,
                  const SampleRows &out);
// Converts and packs in one loop, to a packed RGB format of up to 8 bits. Alpha is opaque.
void storeAsRgb(const YuvToRgb &matrix, const ConstSampleRows &in, int count,
                const PixelFormat &format, bool streaming, uint8_t *out);

} // namespace clvideo::pipeline
