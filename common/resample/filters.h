// SPDX-License-Identifier: LGPL-2.1-or-later
// Applies the taps of taps.h to rows of working samples. Results are clamped at `lowest`.
#pragma once

#include "cpu/scratch.h"
#include "resample/taps.h"
#include "rows/row.h"

namespace clvideo::chain {

// Returns whether the taps are a mean of two samples, which has a quicker formula.
inline bool isBlend(const int16_t *weights, int taps, Sample lowest)
{
    return taps == 2 && weights[0] > 0 && weights[1] > 0 && lowest == 0;
}

// Writes the weighted sum of `taps` rows.
void filterDown(const Sample *const *rows, const int16_t *weights, int taps, Sample lowest,
                int count, Sample *out);

// The taps along a row, arranged for the instruction set that was in use when they were prepared.
struct AcrossFilter {
    // Filters one or two rows. An input row starts with the sample at the table's `begin`, and has
    // `maxCount` more samples to spare than usual.
    using Apply = void (*)(const AcrossFilter &, const Sample *const *in, Sample *const *out);

    std::array<Apply, 2> apply{}; // These take one row and two rows.
    int outputs = 0;
    int steps = 0; // Each output takes this many loads.
    Sample lowest = 0;
    std::vector<int32_t> offsets;
    cpu::Scratch<int16_t> vectors;
};

void prepareAcross(const TapTable &table, Sample lowest, AcrossFilter &filter);

} // namespace clvideo::chain
