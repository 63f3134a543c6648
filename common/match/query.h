// SPDX-License-Identifier: LGPL-2.1-or-later
// This header describes the search of one frame by an exact method.
//
// A *position* is a place for a pattern's top left corner, and its *window* is the part of the
// frame that the pattern then covers. A position's *score* is its result, negated for methods where
// a lower result is better. So a higher score is always better.
#pragma once

#include "match/findings.h"
#include "match/pattern.h"

#include <algorithm>

namespace clvideo::match {

// Positions are searched in square cells of this side.
constexpr int kCell = 16;
constexpr int kCellPositions = kCell * kCell;

struct Query {
    Method method = Method::CcorrNormed;
    Settings settings;
    std::shared_ptr<const Patterns> patterns = std::make_shared<Patterns>();
    Rect area; // This is the part of the picture to search. Positions are relative to its corner.
    // If this is set, a device may keep every position's sums. The self-check clears it to run the
    // kernels of a huge search on a small frame.
    bool keepsSums = true;

    Size positions(const Pattern &pattern) const
    {
        if (pattern.width > area.width || pattern.height > area.height)
            return {};
        return {area.width - pattern.width + 1, area.height - pattern.height + 1};
    }

    // Returns the lowest score that is a hit.
    double minScore(const Pattern &pattern) const
    {
        const double threshold = settings.thresholdOf(pattern.index);
        return lowerIsBetter(method) && threshold != kNoThreshold ? -threshold : threshold;
    }

    bool hasThreshold(const Pattern &pattern) const
    {
        return settings.thresholdOf(pattern.index) != kNoThreshold;
    }

    HitLimits limits(const Pattern &pattern) const
    {
        return {settings, patterns->size(), hasThreshold(pattern)};
    }
};

} // namespace clvideo::match
