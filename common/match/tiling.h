// SPDX-License-Identifier: LGPL-2.1-or-later
// These functions cut a frame into overlapping tiles for FFTs.
#pragma once

#include "match/query.h"

namespace clvideo::match {

// All patterns of a group use the same FFTs of the frame's tiles.
struct Group {
    Size tile;   // Both sides are powers of two.
    Size step;   // One tile gives the scores of this many positions, in whole cells.
    Size extent; // This is the largest number of positions that any member has.
    std::vector<size_t> members;

    size_t spectrumBytes(int channels) const { return tile.area() * 2 * sizeof(float) * channels; }
};

// Puts each pattern that has a position into one group. A group's memory is limited, unless it has
// only one member.
std::vector<Group> groupPatterns(const Query &query);

// A window's sum is the integral image at each offset `plus`, minus that at each offset `minus`. A
// full rectangle has two such pairs. A mask has one pair for every two corners of its outline.
struct CornerPair {
    int plus;
    int minus;
};
std::vector<CornerPair> cornersOf(const Pattern &pattern, int rowPitch);

} // namespace clvideo::match
