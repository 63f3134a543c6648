// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "image/image.h"

namespace clvideo::chain {

// A tile of a quarter turn has this many rows, and about one cache line of each.
constexpr int kTileRows = 16;

// Returns the elements in a row of a tile.
constexpr int tileColumns(int elementBytes)
{
    return kCacheLine / (elementBytes == 3 ? 4 : elementBytes);
}

// Writes each column of a tile to a row of `out`. An element has 1, 2, 3, 4 or 8 bytes.
void transposeTile(int elementBytes, const std::array<const uint8_t *, kTileRows> &rows,
                   uint8_t *out, ptrdiff_t pitch);

} // namespace clvideo::chain
