// SPDX-License-Identifier: LGPL-2.1-or-later
// The grids that FFTs transform.
#pragma once

#include "image/size.h"

#include <algorithm>

namespace clvideo::fft {

// A grid's sides are powers of two, up to this.
constexpr int kMaxSide = 2048;

// In single precision, a grid is stored as strips of kStripWidth columns. Each row of a strip has
// its real parts and then its imaginary ones, so a transform down the columns shuffles nothing.
constexpr int kStripWidth = 8;
constexpr int kStripRow = 2 * kStripWidth;

// One spare row keeps neighbouring strips from competing for the same cache sets.
constexpr ptrdiff_t stripPitch(int rows)
{
    return ptrdiff_t{kStripRow} * (rows + 1);
}

// Returns the number of floats that hold a grid of this size, or its transpose.
inline size_t gridLength(Size size)
{
    return 2 * (size.area() + std::max(size.width, size.height));
}

} // namespace clvideo::fft
