// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

namespace clvideo {

constexpr double kPi = 3.14159265358979323846;

// Pixel 0 spans 0 to 1, and y grows downwards.
struct Point {
    double x = 0;
    double y = 0;
};

inline Point operator+(Point first, Point second)
{
    return {first.x + second.x, first.y + second.y};
}

inline Point operator-(Point first, Point second)
{
    return {first.x - second.x, first.y - second.y};
}

inline Point operator*(double factor, Point point)
{
    return {factor * point.x, factor * point.y};
}

} // namespace clvideo
