// SPDX-License-Identifier: LGPL-2.1-or-later
// The terms of the search for poses. docs/poses.md describes the algorithm.
//
// A *level* of a pyramid has half the width and height of the level before it. Level 0 has the full
// size. In every level pixel 0 spans 0 to 1, and the top left corners coincide.
#pragma once

#include "detection/outline.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace clvideo::pose {

// Returns the same direction as an angle over -pi and up to pi.
inline double wrapped(double angle)
{
    const double turn = std::abs(angle) <= kPi ? angle : std::remainder(angle, 2 * kPi);
    return turn <= -kPi ? kPi : turn;
}

// A Pose takes points that are relative to a template's centre into the frame, at level 0.
struct Pose {
    Point center;
    double angle = 0; // This is in radians, clockwise on the screen.
    double scale = 1;

    // Returns the pose that applies `first`, and then this one.
    Pose after(const Pose &first) const;
    Pose inverse() const;
};

// A Placement applies a pose to points.
class Placement {
public:
    explicit Placement(const Pose &pose)
        : center_(pose.center), cosine_(pose.scale * std::cos(pose.angle)),
          sine_(pose.scale * std::sin(pose.angle))
    {
    }

    Point operator()(Point point) const
    {
        return {center_.x + cosine_ * point.x - sine_ * point.y,
                center_.y + sine_ * point.x + cosine_ * point.y};
    }

private:
    Point center_;
    double cosine_;
    double sine_;
};

inline Pose Pose::after(const Pose &first) const
{
    return {Placement(*this)(first.center), wrapped(angle + first.angle), scale * first.scale};
}

inline Pose Pose::inverse() const
{
    return {Placement({{}, -angle, 1 / scale})({-center.x, -center.y}), -angle, 1 / scale};
}

// A search covers this much to each side of angle 0 and of scale 1.
struct Ranges {
    double angle = kPi;
    double scale = 0;

    bool allAngles() const { return angle >= kPi; }
    bool operator==(const Ranges &other) const
    {
        return angle == other.angle && scale == other.scale;
    }
};

// This is a template's luma, in tightly packed rows.
struct Picture {
    int width = 0;
    int height = 0;
    std::vector<uint8_t> luma;
    std::vector<uint8_t> mask; // This is 1 for a pixel that is compared, and otherwise 0.
};

constexpr int sideAtLevel(int side, int level)
{
    return divideUp(side, 1 << level);
}

// Each level is the level before it, filtered across and down with these weights. A filter that is
// wider than two pixels makes a level depend little on where a part lies in the grid.
constexpr std::array kPyramidFilter = {1, 3, 3, 1};

// A part that is this small is compared with the next finer level of the frame.
constexpr double kSmallScale = 0.7071;

inline int frameLevelFor(int templateLevel, double scale)
{
    return std::max(0, templateLevel - (scale < kSmallScale ? 1 : 0));
}

} // namespace clvideo::pose
