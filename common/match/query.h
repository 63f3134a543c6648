// SPDX-License-Identifier: LGPL-2.1-or-later
// One frame's search, and its answer.
#pragma once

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
    Rect area; // The part of the picture to search. Positions count from its corner.
    // Whether a device may keep every position's sums. Off, a small search goes as a huge one does.
    bool keepsSums = true;

    Size positions(const Pattern &pattern) const
    {
        if (pattern.width > area.width || pattern.height > area.height)
            return {};
        return {area.width - pattern.width + 1, area.height - pattern.height + 1};
    }

    // The least merit of a hit.
    double floor() const
    {
        const bool negated = lowerIsBetter(method) && settings.threshold != kNoThreshold;
        return negated ? -settings.threshold : settings.threshold;
    }

    // The most hits that a pattern may report.
    size_t share() const { return kMaxHits / patterns->size(); }
    // One past the share shows that there are more.
    size_t wanted() const
    {
        return settings.maxMatches == 0 ? share() + 1
                                        : std::min<size_t>(settings.maxMatches, share() + 1);
    }
};

struct Hit {
    const Pattern *pattern;
    int x; // In the picture.
    int y;
    double result;
};

struct Findings {
    std::vector<Hit> hits; // By template, and then best first.
    bool truncated = false;

    void clear()
    {
        hits.clear();
        truncated = false;
    }
};

} // namespace clvideo::match
