// SPDX-License-Identifier: LGPL-2.1-or-later
// The search uses a pyramid of normalised correlation, as the manual of MVTec HALCON describes for
// create_ncc_model. It tries every position, angle and scale at a coarse level, and then tracks the
// best candidates through the finer levels.
#pragma once

#include "pose/model.h"

namespace clvideo::pose {

struct Wanted {
    size_t count = 1;
    double maxOverlap = 1;
    // Hits beyond this many only show that there are more, and get less effort.
    size_t reported = SIZE_MAX;
    // Every corner of a hit's outline lies between these two points.
    Point least{-HUGE_VAL, -HUGE_VAL};
    Point most{HUGE_VAL, HUGE_VAL};
};

// Returns the best poses, from best to worst, however poor they are. The search knows no threshold,
// so a threshold can only cut off the end of this list. The backend must hold the frame up to the
// model's coarsest level.
Candidates search(Backend &backend, const Model &model, const Wanted &wanted);

} // namespace clvideo::pose
