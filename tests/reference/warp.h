// SPDX-License-Identifier: LGPL-2.1-or-later
// The geometry of a warp in real numbers, one point at a time. Here, pixel centres lie at whole
// numbers, as they do in OpenCV.
#pragma once

#include "image/point.h"

#include <array>
#include <optional>
#include <vector>

namespace clvideo::reference {

struct Intrinsics {
    double fx = 1;
    double fy = 1;
    double cx = 0;
    double cy = 0;
    double skew = 0;
};

// It is stored row by row.
using Nine = std::array<double, 9>;

// Angles are in degrees.
struct Warping {
    std::optional<Intrinsics> camera; // Without this, there is no lens.
    bool fisheye = false;
    std::vector<double> distortion;
    Nine rectification{1, 0, 0, 0, 1, 0, 0, 0, 1};
    Intrinsics view;
    bool equirectangular = false;
    bool onCeiling = false;
    double pan = 0;
    double tilt = 0;
    Nine homography{1, 0, 0, 0, 1, 0, 0, 0, 1}; // It takes the output to the corrected picture.
    double angle = 0;
    Point centre; // The rotation is about this.
};

// Returns nothing for a point that the camera cannot see.
std::optional<Point> inputOf(const Warping &warping, Point output);

} // namespace clvideo::reference
