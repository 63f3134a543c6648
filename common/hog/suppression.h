// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "hog/pyramid.h"

namespace clvideo::hog {

constexpr unsigned kMaxDetections = 65536;

struct SuppressionSettings {
    double maxOverlap = 0.65;
    unsigned maxDetections = 100; // 0 means all, up to kMaxDetections.
};

struct ScoredBox {
    Rect box;
    float score;
};

struct Findings {
    std::vector<ScoredBox> boxes; // The best comes first.
    bool truncated = false;       // There are more boxes than the limit allows.
};

// Takes the candidates from best to worst, and drops each that overlaps a kept one too much. Of
// equal scores, the one on the larger level comes first, then the upper one, and then the left one.
// The result does not depend on the order of `candidates`, which this function changes.
Findings suppressOverlaps(const Pyramid &pyramid, std::vector<Candidate> &candidates,
                          const SuppressionSettings &settings);

} // namespace clvideo::hog
