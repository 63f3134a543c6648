// SPDX-License-Identifier: LGPL-2.1-or-later
// The slots of a batch, and the parts of a picture that they show.
#pragma once

#include "image/size.h"
#include "image/transform.h"

#include <vector>

namespace clvideo::convert {

// Returns a batch of such slots. Its size is that of a slot, and its one plane has all the planes
// of the first slot, then those of the second, and so on.
inline Geometry batchOf(Geometry slot, int count)
{
    const PlaneShape one = slot.planes[0];
    slot.planes = {{{one.stride, one.rowBytes, count * slot.planeCount * one.rows}}};
    slot.planeCount = 1;
    return slot;
}

// Adds this part of the box's width and height on each side, rounds outwards, and clips the result
// to `bounds`. An empty box stays empty.
Rect withMargin(const Rect &box, double margin, const Rect &bounds);

// Equal tiles that cover an area.
struct Tiling {
    int columns = 2;
    int rows = 2;
    double overlap = 0.2; // This is the part of a tile that it shares with the next.

    bool operator==(const Tiling &other) const
    {
        return columns == other.columns && rows == other.rows && overlap == other.overlap;
    }

    int count() const { return columns * rows; }
    Size tileSize(Size area) const;
    // Returns them row by row.
    std::vector<Rect> tilesOf(const Rect &area) const;
};

} // namespace clvideo::convert
