// SPDX-License-Identifier: LGPL-2.1-or-later
// Rounds rows of working samples, and packs them into words.
#pragma once

#include "formats/word_layout.h"

namespace clvideo::chain {

// Writes exactly `count` words. Every channel must have a row.
void packRow(const WordLayout &layout, const ConstRow &channels, int count, uint8_t *out);

// Writes `pairs` pairs of 8-bit 4:2:2 pixels. The rows are luma, and then the two chroma components
// in their stored order.
void packPairs(bool lumaFirst, const ConstRow &rows, int pairs, uint8_t *out);

// Writes groups of six pixels from 10-bit codes in the low bits of words. Chroma alternates between
// U and V. Both rows have 4 bytes to spare.
void packV210(const uint16_t *luma, const uint16_t *chroma, int groups, uint8_t *out);

} // namespace clvideo::chain
