// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "resample/taps.h"
#include "rows/row.h"

namespace clvideo::chain {

// The taps of one output row, in a plane whose words have one or two bytes.
struct ByteTaps {
    const uint8_t *const *rows;
    const int16_t *weights;
    int count; // There are at least two.
    int channels;
    // The caller will soon read the rows that lie this many bytes further.
    ptrdiff_t ahead;
};

// Does what filterDown() does, and unpacks the words too. That reads half as much memory. Returns
// false, and does nothing, if the row is too short or the processor gains nothing.
bool filterBytesDown(const ByteTaps &taps, int width, const Row &out);

} // namespace clvideo::chain
