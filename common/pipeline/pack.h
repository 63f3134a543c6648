// SPDX-License-Identifier: LGPL-2.1-or-later
// The last step of the resampler: it rounds rows of working samples, and packs them into words.
#pragma once

#include "pipeline/samples.h"

namespace clvideo::pipeline {

// Writes exactly `count` words. Every channel must have a row.
void packRow(const WordLayout &layout, const ConstSampleRows &channels, int count, uint8_t *out);

// Writes `pairs` pairs of 8-bit 4:2:2 pixels. The rows are luma, and then the two chroma components
// in their stored order.
void packPairs(bool lumaFirst, const ConstSampleRows &rows, int pairs, uint8_t *out);

// Writes groups of six pixels from 10-bit codes in the low bits of words. Chroma alternates between
// U and V. Both rows have 4 bytes to spare.
void packV210(const uint16_t *luma, const uint16_t *chroma, int groups, uint8_t *out);

} // namespace clvideo::pipeline
