// SPDX-License-Identifier: LGPL-2.1-or-later
// Most scaling has one or two taps, whose place advances evenly. Such taps need no table: a few
// integers give any entry. The kernel for batches works from these, in kernels/chain/batch.cl.
#pragma once

#include "resample/taps.h"

#include <algorithm>

namespace clvideo::chain {

// A *place* counts the samples of one field, with kWeightBits of fraction. That fraction is the
// weight of the second tap.
struct TapRamp {
    static constexpr int kFraction = kWholeWeight - 1;
    // With this many further bits, every place of up to kMaxDimension entries is exact.
    static constexpr int kExtraBits = 32;

    int placeOf(int entry) const
    {
        return std::clamp(static_cast<int>((start + entry * step) >> kExtraBits), lowest, highest) &
               mask;
    }
    // These return indices in the stored plane. With a single tap, they are the same.
    int firstTap(int place) const { return parity + (place >> kWeightBits) * fields; }
    int lastTap(int place) const { return firstTap(place + kFraction); }
    // Returns the lowest tap of all entries, and the index after the highest.
    std::pair<int, int> span() const;
    // Returns whether the rows are filtered across first, if these are the taps down.
    bool comesSecond() const;
    TapTable table() const;

    int size = 0;
    int64_t start = 0;
    int64_t step = 0;
    int lowest = 0;
    int highest = 0;
    int mask = ~0; // For a single tap, this takes the fraction away.
    // A field's sample s is stored at parity + s * fields.
    int parity = 0;
    int fields = 1;
};

// Takes the arguments of makeTaps(). Returns nothing if the taps are no ramp.
std::optional<TapRamp> makeRamp(const AxisMap &map, const Sampling &in, const Sampling &out,
                                const Filter &filter);

} // namespace clvideo::chain
