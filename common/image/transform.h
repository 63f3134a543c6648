// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "image/image.h"

namespace clvideo {

// The rows from `begin` up to, but not including, `end`.
struct RowRange {
    int begin = 0;
    int end = 0;
};

// One of the eight ways to turn and flip a picture. The axes are swapped first.
struct Orientation {
    bool transposed = false;
    bool flipX = false; // The output's x runs against the input's axis that it follows.
    bool flipY = false;

    bool isIdentity() const { return !transposed && !flipX && !flipY; }
    Orientation inverse() const { return transposed ? Orientation{true, flipY, flipX} : *this; }
    bool operator==(const Orientation &other) const
    {
        return transposed == other.transposed && flipX == other.flipX && flipY == other.flipY;
    }
};

// Takes the point (u, v) to x = a u + b v + c and y = d u + e v + f. Pixel 0 spans 0 to 1.
struct AffineMap {
    double a = 1, b = 0, c = 0;
    double d = 0, e = 1, f = 0;

    static AffineMap shift(Point by) { return {1, 0, by.x, 0, 1, by.y}; }

    Point operator()(double u, double v) const { return {a * u + b * v + c, d * u + e * v + f}; }
    Point operator()(Point point) const { return (*this)(point.x, point.y); }
    AffineMap inverse() const;
    // Returns the map that applies `first`, and then this one.
    AffineMap operator*(const AffineMap &first) const;
};

// Maps a rectangle of the stored input frame onto a rectangle of the output frame. The rest of the
// output is border.
struct Transform {
    Rect source;
    Rect destination;
    Orientation orientation{};

    bool operator==(const Transform &other) const
    {
        return source == other.source && destination == other.destination &&
               orientation == other.orientation;
    }

    // Returns whether each pixel of the destination is one pixel of the source.
    bool keepsSize() const
    {
        return orientation.transposed
                   ? source.height == destination.width && source.width == destination.height
                   : source.width == destination.width && source.height == destination.height;
    }

    // Returns the map from the output frame to the stored input frame.
    AffineMap toInput() const;
    // Returns where a rectangle of the stored input lies in the output, clipped to the destination.
    // It is empty if the rectangle misses the source.
    Rect toOutput(const Rect &rect) const;
    // Returns whether the top field of interlaced input becomes the output's bottom field.
    bool swapsFields() const;
};

// Returns the part that two rectangles share, which may be empty.
Rect intersection(const Rect &first, const Rect &second);
inline bool contains(const Rect &outer, const Rect &inner)
{
    return intersection(outer, inner) == inner;
}
// Returns the smallest rectangle that holds both. An empty one does not count.
Rect around(const Rect &first, const Rect &second);

} // namespace clvideo
