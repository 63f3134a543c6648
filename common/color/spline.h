// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "rows/fixed_point.h"

#include <array>
#include <functional>

namespace clvideo::chain {

// A curve from 15 bits to 15 bits, in eight cubic pieces. Vectors look a coefficient up with one
// shuffle, which is several times as fast as a gather from a table.
struct Spline {
    static constexpr int kPieceBits = 12;

    Spline() = default;
    // The curve must start at 0 and rise. It is only asked for values up to `last`.
    explicit Spline(const std::function<double(double)> &curve, int last = INT16_MAX + 1);

    int operator()(int x) const
    {
        const int piece = x >> kPieceBits;
        const int along = x << (15 - kPieceBits) & INT16_MAX;
        int sum = coefficients[3][piece];
        for (int power = 2; power >= 0; power--)
            sum = coefficients[power][piece] + multiplyFraction(sum, along);
        return saturate(sum);
    }

    alignas(16) std::array<std::array<int16_t, 8>, 4> coefficients{};
};

} // namespace clvideo::chain
