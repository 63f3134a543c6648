// SPDX-License-Identifier: LGPL-2.1-or-later
// This reference searches a picture for a model's windows, directly from the manual's definition.
#pragma once

#include "hog/detector.h"
#include "reference/hog.h"

namespace clvideo::reference {

struct ScoredWindow {
    Rect box;
    double score;
};

// Returns every window that the settings allow, with no threshold: level by level, and in each
// level row by row.
std::vector<ScoredWindow> scoreWindows(const HostImage &image, const std::string &format,
                                       const hog::DetectorSettings &settings);

// Returns how far a score may be from scoreWindows()'s. The weights must not depend on the picture.
double scoreTolerance(const hog::Model &model);

// Returns the windows that the overlap rule keeps, best first. Equal scores keep their order.
std::vector<ScoredWindow> withoutOverlaps(std::vector<ScoredWindow> windows, double maxOverlap);

double intersectionOverUnion(const Rect &a, const Rect &b);

// Returns how many of the windows have an intersection over union of 0.7 with one of the others.
int countMatched(const std::vector<ScoredWindow> &windows, const std::vector<ScoredWindow> &others);

} // namespace clvideo::reference
