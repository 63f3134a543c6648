// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "pose/aligner.h"

namespace clvideo::pose {

struct PeakLimits {
    double leastScore = 0;
    size_t most = 0;
    // An edge fits all along itself, and its best place may be no local maximum. So places along a
    // ridge count as peaks too, if they reach this score.
    std::optional<double> leastRidgeScore{};
};

// Scores the stencils at every position. Appends a candidate for each of the highest local maxima,
// from best to worst.
void addPeaks(Backend &backend, const Stencils &stencils, const PeakLimits &limits,
              Candidates &candidates);

} // namespace clvideo::pose
