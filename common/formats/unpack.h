// SPDX-License-Identifier: LGPL-2.1-or-later
// Takes rows of a frame to working samples.
#pragma once

#include "formats/word_layout.h"

namespace clvideo::chain {

// One row of words, or a blend of two.
struct WordRows {
    const uint8_t *first;
    // If this is set, it has the given weight, as in taps.h. The depth must then be below 16.
    const uint8_t *second = nullptr;
    int weight = 0;
    // The caller will soon read the rows that lie this many bytes further.
    ptrdiff_t ahead = 0;
};

// Reads exactly `count` words, and writes each channel that has a row in `out`. The others are
// written to `spare`, or skipped.
void unpackRow(const WordLayout &layout, const WordRows &in, int count, const Row &out,
               Sample *spare);

// These expand whole groups of packed 10-bit samples to words, with a sample in the high bits and
// anything below. They may write 16 bytes too many.

// A group has 16 bytes, and gives six samples of luma, or three pairs of chroma.
void expandV210(const uint8_t *in, int groups, bool chroma, uint8_t *out);
// A group has 10 bytes, and gives eight samples. The last one may be cut short by `end`.
void expandTenBits(const uint8_t *in, const uint8_t *end, int groups, uint8_t *out);

} // namespace clvideo::chain
