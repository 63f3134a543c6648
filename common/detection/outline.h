// SPDX-License-Identifier: LGPL-2.1-or-later
// The geometry of rectangles that may be turned. Pixel 0 spans 0 to 1, and y grows downwards.
#pragma once

#include "image/image.h"

#include <map>

namespace clvideo::detection {

struct Outline {
    Point center;
    double width = 0;
    double height = 0;
    double angle = 0; // This is in radians, clockwise on the screen.

    static Outline of(const Rect &box);

    bool operator==(const Outline &other) const
    {
        return center.x == other.center.x && center.y == other.center.y && width == other.width &&
               height == other.height && angle == other.angle;
    }

    // The corners go clockwise, from the one that is top left at angle 0.
    std::array<Point, 4> corners() const;
    // Returns the upright box of whole pixels around the outline, clipped to a picture.
    Rect boxWithin(int pictureWidth, int pictureHeight) const;
};

// Returns the fraction of the area of `outline` that also lies in `other`.
double sharedFraction(const Outline &outline, const Outline &other);

// Drops outlines that overlap better ones. Offer them from best to worst.
class OverlapFilter {
public:
    explicit OverlapFilter(double maxOverlap) : maxOverlap_(maxOverlap) {}

    // Returns whether the outline shares more than the allowed fraction of its area with one that
    // is kept. Kept outlines of the same `group` do not count, unless that is kNoGroup.
    static constexpr int kNoGroup = -1;
    bool overlaps(const Outline &outline, int group = kNoGroup) const;
    void keep(const Outline &outline, int group = kNoGroup);

private:
    const double maxOverlap_;
    double largestRadius_ = 0;
    // The key is the centre's x, so that a test visits only the outlines that are near.
    std::multimap<double, std::pair<Outline, int>> kept_;
};

} // namespace clvideo::detection
