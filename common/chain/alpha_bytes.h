// SPDX-License-Identifier: LGPL-2.1-or-later
// The sums of alpha_weights.h in vectors, for samples of 8 bits. A column's sum then fits 32 bits.
#pragma once

#include "resample/taps.h"
#include "rows/row.h"

namespace clvideo::chain {

// Returns whether this processor has the loops.
bool hasByteAlphaSums();

// Holds the sums for one row of the output. Columns count from the first tap.
struct ByteAlphaSums {
    // Starts a frame, and allocates what it needs. The table must outlive the frame.
    void begin(const TapTable &table);
    // Adds one tap of the vertical filter to some columns, and spoils those after them. `row`
    // starts at the first column.
    void addRow(const Row &row, int begin, int count, int weight, bool isFirst, bool isLast);
    // Writes the listed samples, and leaves those in the list that have no alpha to weight them by.
    void resolve(std::vector<int> &pending, const Row &out) const;

    const TapTable *across = nullptr;
    ptrdiff_t pitch = 0;
    cpu::Scratch<int32_t> planes; // There is a row of sums for each component.
    // Each column has its four sums, and each sum has a low and a high half with their own signs.
    cpu::Scratch<int32_t> columns;
    int taps = 0;                 // This is even.
    std::vector<int16_t> weights; // Each sample of the output has `taps`.
};

} // namespace clvideo::chain
