// SPDX-License-Identifier: LGPL-2.1-or-later
#include "match/score.h"

#include <algorithm>
#include <cmath>

namespace clvideo::match {

// Sums are combined in integers, and no product of doubles feeds an addition. So no compiler can
// fuse one, and every machine gives the same bits.
double scoreOf(Method method, const Pattern &pattern, const WindowSums &window)
{
    const int64_t distance = window.squares + pattern.squares - 2 * window.products;
    int64_t covariance = pattern.count * window.products;
    int64_t scaledVariance = pattern.count * window.squares;
    for (int channel = 0; channel < pattern.channels; channel++) {
        covariance -= window.sums[channel] * pattern.sums[channel];
        scaledVariance -= window.sums[channel] * window.sums[channel];
    }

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
