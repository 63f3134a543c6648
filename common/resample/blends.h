// SPDX-License-Identifier: LGPL-2.1-or-later
// Quicker filters along a row, for tables whose entries are all a single sample or a mean of two.
// These need no 32-bit sums, and give the same results as the filters that use them.
#pragma once

#include "formats/unpack.h"
#include "resample/filters.h"

namespace clvideo::chain {

// Returns false if the table needs the usual filter. No sample may be negative.
bool prepareBlend(const TapTable &table, AcrossFilter &filter);

// Reduces a plane of bytes. It gathers the taps first, so the other bytes are never unpacked.
struct ByteBlend {
    // The rows start with the byte at the table's `begin`, and are not read past its `end`.
    void (*apply)(const ByteBlend &, const WordRows &in, Sample *out) = nullptr;
    int outputs = 0;
    std::vector<int32_t> offsets;
    cpu::Scratch<int16_t> vectors;
};

// Leaves `apply` null unless this is quicker than unpacking the rows.
void prepareByteBlend(const TapTable &table, ByteBlend &blend);

} // namespace clvideo::chain
