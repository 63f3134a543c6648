// SPDX-License-Identifier: LGPL-2.1-or-later
// The row that passes between the steps of the chain. The SIMD code and the kernels do exactly what
// is defined here.
//
// A code of fewer than 16 bits is scaled to 15 bits, so that a difference of two fits in 16. A code
// of 16 bits has 32768 subtracted.
#pragma once

#include "cpu/scratch.h"
#include "image/pixel_format.h"

#include <algorithm>
#include <utility>

namespace clvideo::chain {

using Sample = int16_t;
// A row has a run of samples for each component, or for each channel of a word. Unused ones are
// null.
using Row = std::array<Sample *, 4>;
using ConstRow = std::array<const Sample *, 4>;

constexpr int kAllComponents = 0b1111;

constexpr int countOf(int components)
{
    return __builtin_popcount(components);
}

// Vectors may read and write this many samples past the end of a row.
constexpr int kRowSpare = 64;
// This rounds to the highest code at every depth.
constexpr Sample kOpaque = INT16_MAX;

// RGB16 is widened to 8 bits.
inline int sampleDepth(const PixelFormat &format)
{
    return std::max(format.depth, 8);
}

constexpr Sample lowestSample(int depth)
{
    return depth == 16 ? INT16_MIN : 0;
}

constexpr int sampleShift(int depth)
{
    return depth == 16 ? 0 : 15 - depth;
}

constexpr Sample toSample(int code, int depth)
{
    return static_cast<Sample>((code << sampleShift(depth)) + lowestSample(depth));
}

constexpr int toCode(int sample, int depth)
{
    const int shift = sampleShift(depth);
    return std::min((sample - lowestSample(depth) + (1 << shift >> 1)) >> shift, (1 << depth) - 1);
}

// Each step's result is clamped in this way.
constexpr Sample clampSample(int64_t value, Sample lowest)
{
    return static_cast<Sample>(std::clamp<int64_t>(value, lowest, INT16_MAX));
}

// Rows that last from frame to frame, in sets with a row for each of some components.
class RowSets {
public:
    // `components` are bits.
    void reserve(int sets, int components, int width)
    {
        // With an odd number of cache lines, rows do not compete for the same cache sets.
        constexpr int kLine = kCacheLine / sizeof(Sample);
        components_ = components;
        pitch_ = ptrdiff_t{kLine} * (divideUp(width + kRowSpare, kLine) | 1);
        setSize_ = pitch_ * countOf(components);
        samples_.reserve(sets * setSize_);
    }

    Row operator[](int set) const
    {
        Row row{};
        Sample *next = samples_.data() + set * setSize_;
        for (int component = 0; component < 4; component++) {
            if ((components_ >> component & 1) != 0)
                row[component] = std::exchange(next, next + pitch_);
        }
        return row;
    }

    // Returns the distance from a row to the same one in the next set.
    ptrdiff_t setSize() const { return setSize_; }

private:
    cpu::Scratch<Sample> samples_;
    int components_ = 0;
    ptrdiff_t pitch_ = 0;
    ptrdiff_t setSize_ = 0;
};

} // namespace clvideo::chain
