// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>

namespace clvideo::chain {

// Returns the rounded product of a value and a fraction of 15 bits. That is one instruction on both
// x86 and NEON.
constexpr int multiplyFraction(int value, int fraction)
{
    return (value * fraction + (1 << 14)) >> 15;
}

constexpr int saturate(int value)
{
    return std::clamp(value, INT16_MIN, INT16_MAX);
}

// Rounds a series of terms so that each partial sum is rounded once. That keeps their total.
class RunningSum {
public:
    explicit RunningSum(double scale) : scale_(scale) {}

    // Returns the next term, scaled and rounded.
    int16_t add(double term)
    {
        sum_ += term;
        const long before = std::exchange(rounded_, std::lround(sum_ * scale_));
        return static_cast<int16_t>(rounded_ - before);
    }

private:
    double scale_;
    double sum_ = 0;
    long rounded_ = 0;
};

} // namespace clvideo::chain
