// SPDX-License-Identifier: LGPL-2.1-or-later
#include "match/score.h"

#include <algorithm>
#include <cmath>

namespace clvideo::match {

// Sums are combined in integers, and no product of doubles feeds an addition. So no compiler can
// fuse one, and every machine gives the same bits.
double scoreOf(Method method, const Pattern &pattern, const WindowSums &window)
{
    // A faulty driver can return any sums, so this arithmetic wraps instead of overflowing.
    const auto wide = [](int64_t value) { return static_cast<uint64_t>(value); };
    uint64_t products = wide(pattern.count) * wide(window.products);
    uint64_t squares = wide(pattern.count) * wide(window.squares);
    for (int channel = 0; channel < pattern.channels; channel++) {
        products -= wide(window.sums[channel]) * wide(pattern.sums[channel]);
        squares -= wide(window.sums[channel]) * wide(window.sums[channel]);
    }
    const auto covariance = static_cast<int64_t>(products);
    const auto scaledVariance = static_cast<int64_t>(squares);
    const auto distance = static_cast<int64_t>(wide(window.squares) + wide(pattern.squares) -
                                               2 * wide(window.products));

    const auto real = [](int64_t value) { return static_cast<double>(value); };
    const auto normed = [&](int64_t value, int64_t first, int64_t second) {
        return std::clamp(real(value) / std::sqrt(real(first) * real(second)), -1.0, 1.0);
    };
    const double same = distance == 0 ? 1 : 0;
    const bool black = window.squares == 0 || pattern.squares == 0;

    switch (method) {
    case Method::SqdiffNormed:
        return black ? same : 1 - normed(distance, window.squares, pattern.squares);
    case Method::Ccorr:
        return real(window.products);
    case Method::CcorrNormed:
        return black ? same : normed(window.products, window.squares, pattern.squares);
    case Method::Ccoeff:
        return real(covariance) / real(pattern.count);
    case Method::CcoeffNormed:
        return scaledVariance == 0 || pattern.scaledVariance == 0
                   ? same
                   : normed(covariance, scaledVariance, pattern.scaledVariance);
    default:
        return -real(distance);
    }
}

} // namespace clvideo::match
