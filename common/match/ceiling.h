// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "match/selector.h"

#include <cmath>

namespace clvideo::match {

// The count of mismatches at which a search gives up on a position. The lower, the faster. So it
// starts just above the last frame's hits, and rises only if that leaves too few.
class Ceiling {
public:
    explicit Ceiling(const Pattern &pattern)
        : pixels_(static_cast<int>(pattern.count)), guess_(firstGuess())
    {
    }

    // Negative if nothing can be a hit.
    int value(const Query &query) const { return std::min(guess_, most(query)); }

    // After a search up to value(). Returns whether it must be done again.
    bool raise(const Query &query, const Selector &selector)
    {
        if (selector.full()) {
            const auto worst = static_cast<int>(-selector.hits().back().merit);
            guess_ = worst + worst / 8 + pixels_ / 128 + 1;
            return false;
        }
        if (guess_ >= most(query))
            return false;
        guess_ = std::max(4 * guess_, firstGuess());
        return true;
    }

private:
    int firstGuess() const { return pixels_ / 16 + 1; }
    int most(const Query &query) const
    {
        return static_cast<int>(std::floor(std::clamp<double>(-query.floor(), -1, pixels_)));
    }

    int pixels_;
    int guess_;
};

} // namespace clvideo::match
