// SPDX-License-Identifier: LGPL-2.1-or-later
#include "color/spline.h"

#include <cmath>

namespace clvideo::chain {

Spline::Spline(const std::function<double(double)> &curve, int last)
{
    constexpr int kLength = 1 << kPieceBits;
    for (int piece = 0; piece * kLength <= std::min(last, INT16_MAX); piece++) {
        // The piece meets the curve at its ends, and at two places that spread the error evenly.
        // Transfer functions bend most at 0, where the eye also sees an error best.
        const double end = std::clamp(1.0 * last / kLength - piece, 1e-3, 1.0);
        const double first = end * (piece == 0 ? 0.1 : 0.29);
        const double second = end * (piece == 0 ? 0.55 : 0.71);
        const double start = piece == 0 ? 0 : curve(piece * kLength);
        const auto slopeTo = [&](double along) {
            return (curve((piece + along) * kLength) - start) / along;
        };
        const double bend = (slopeTo(second) - slopeTo(first)) / (second - first);
        const double cube =
            ((slopeTo(end) - slopeTo(second)) / (end - second) - bend) / (end - first);
        const double square = bend - cube * (first + second);
        const std::array terms = {start, slopeTo(first) - (square + cube * first) * first, square,
                                  cube};

        // Rounding the running sum makes each piece end where the next one starts.
        RunningSum sum(1);
        for (int power = 0; power < 4; power++)
            coefficients[power][piece] = sum.add(terms[power]);
    }
}

} // namespace clvideo::chain
