// SPDX-License-Identifier: LGPL-2.1-or-later
// How a frame is cut up for Fourier transforms.
#pragma once

#include "match/query.h"

namespace clvideo::match {

constexpr int kMaxTransform = 2048;

// Patterns that share a frame's transforms.
struct Group {
    Size tile;   // Powers of two.
    Size step;   // The positions that one tile answers: whole cells.
    Size extent; // The most positions that any of the patterns has.
    std::vector<size_t> members;

    size_t spectrumBytes(int channels) const { return tile.area() * 2 * sizeof(float) * channels; }
};

// Every pattern that has a position is in one group. A group's memory is bounded, unless it has
// just one member.
std::vector<Group> groupPatterns(const Query &query);

// A window's sum is that of an integral image at each `plus`, less that at each `minus`. A whole
// rectangle has two such pairs, and a mask one for each two corners of its outline.
struct CornerPair {
    int plus;
    int minus;
};
std::vector<CornerPair> cornersOf(const Pattern &pattern, int rowPitch);

} // namespace clvideo::match
