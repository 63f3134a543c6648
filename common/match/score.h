// SPDX-License-Identifier: LGPL-2.1-or-later
// One function scores every window, whichever backend computed its sums.
#pragma once

#include "match/pattern.h"

namespace clvideo::match {

// These are sums over the pixels of a window that the pattern does not mask out.
struct WindowSums {
    int64_t products = 0; // This is the sum of the products with the pattern.
    int64_t squares = 0;
    std::array<int64_t, 3> sums{};
};

// Returns the window's score, as match/query.h defines it. The method must not be Method::Mismatch.
double scoreOf(Method method, const Pattern &pattern, const WindowSums &window);

constexpr double resultOf(Method method, double score)
{
    return lowerIsBetter(method) ? 0 - score : score;
}

} // namespace clvideo::match
