// SPDX-License-Identifier: LGPL-2.1-or-later
// The filter taps that take one axis of an input plane onto the same axis of an output plane.
//
// An output sample is (the sum of weight * sample, plus a half) >> kWeightBits, clamped. The SIMD
// code and the kernels do exactly that, one axis after the other.
#pragma once

#include "resample/method.h"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

namespace clvideo::chain {

constexpr int kWeightBits = 14;
constexpr int kWholeWeight = 1 << kWeightBits;

// Where a plane's samples lie along one axis.
struct Sampling {
    int shift = 0; // A sample covers 2^shift pixels.
    bool cosited = false;
    int count = 0; // The stored plane has this many samples.
};

// Maps a span of the input's pixels onto a span of the output's.
struct AxisMap {
    int sourceBegin;
    int sourceLength;
    int begin;
    int length;
    bool reversed;
    bool interlaced; // Two fields alternate along this axis, and are not mixed.
    // If this is set, the input is interlaced, and only its pixels of this parity are used.
    std::optional<int> field{};
};

struct Filter {
    // `ratio` is the number of input samples for each output sample.
    ScaleMethod methodFor(double ratio) const
    {
        if (method != ScaleMethod::Auto)
            return method;
        return ratio > 2 ? ScaleMethod::Bilinear2 : ScaleMethod::Bilinear;
    }
    // Repeating cosited chroma moves it, which is allowed only on the way to full chroma.
    bool repeatsChroma(const Sampling &in, const Sampling &out) const
    {
        return !linearChroma && out.shift == 0 && !(toChromaGrid && in.cosited);
    }

    ScaleMethod method;
    // If this is false, the picture keeps its size. Only chroma is then resampled, and not by
    // `method`. Its taps may lie anywhere in the stored plane.
    bool scales;
    bool linearChroma;
    bool toChromaGrid = false; // The output is subsampled along this axis or the other.
};

// The pass along the rows costs most, so it runs on whichever side has fewer rows. The order
// affects the rounding, so every backend must follow it.
constexpr bool filtersAcrossFirst(int inputRows, int outputRows)
{
    return outputRows > inputRows;
}

struct TapTable {
    struct Entry {
        int first; // This is the index of the first tap in the input plane.
        int count;
    };

    int size() const { return static_cast<int>(entries.size()); }
    // Returns the weights of an entry. They add up to kWholeWeight.
    const int16_t *weightsOf(int entry) const { return &weights[size_t{1} * entry * maxCount]; }
    // Returns whether the entries only copy consecutive samples, each `repeats` times.
    bool copies(int repeats = 1) const;
    // Returns whether the rows are filtered across first, if these are the taps down.
    bool comesSecond() const { return filtersAcrossFirst(end - begin, size()); }
    // Returns the same taps for an input whose sample i has moved to extent - 1 - i.
    TapTable mirrored(int extent) const;
    // Returns `count` of the entries, from `first` on.
    TapTable part(int first, int count) &&;
    // Returns the same taps with a step of 1. The samples in between get the weight 0.
    TapTable withoutSteps() &&;

    int step = 1; // This is the distance between an entry's taps.
    int maxCount = 0;
    // All taps lie from `begin` up to, but not including, `end`.
    int begin = 0;
    int end = 0;
    std::vector<Entry> entries;
    std::vector<int16_t> weights; // Each entry's are padded with zeros to maxCount.
};

// Returns the first output sample that covers a pixel of the span, and the one after the last.
std::pair<int, int> outputSpan(const AxisMap &map, const Sampling &out);

// Returns an entry for each of those samples.
TapTable makeTaps(const AxisMap &map, const Sampling &in, const Sampling &out,
                  const Filter &filter);
// Returns the same taps for any filter, but never takes the shortcut of ramp.h.
TapTable designTaps(const AxisMap &map, const Sampling &in, const Sampling &out,
                    const Filter &filter);

} // namespace clvideo::chain
