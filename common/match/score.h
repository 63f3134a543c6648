// SPDX-License-Identifier: LGPL-2.1-or-later
// The one function that scores a window, whichever backend summed it.
#pragma once

#include "match/pattern.h"

namespace clvideo::match {

// Of a window of the frame, over the pixels that count in a pattern.
struct WindowSums {
    int64_t products = 0; // With the pattern.
    int64_t squares = 0;
    std::array<int64_t, 3> sums{};
};

// A merit is a result that is negated where lower is better. Not for Method::Mismatch.
double meritOf(Method method, const Pattern &pattern, const WindowSums &window);

constexpr double resultOf(Method method, double merit)
{
    return lowerIsBetter(method) ? 0 - merit : merit;
}

} // namespace clvideo::match
