// SPDX-License-Identifier: LGPL-2.1-or-later
// The CPU path's scratch rows. Each holds a row's even pixels and then its odd ones, so that a
// vector only ever holds one colour.
#pragma once

#include "image/image.h"

#include <memory>

namespace clvideo::debayer {

// An index mirrored into [0, count) without repeating the edge, which keeps its parity.
inline int reflect(int index, int count)
{
    while (index < 0 || index >= count)
        index = index < 0 ? -index : 2 * (count - 1) - index;
    return index;
}

// Hands out rows of a stored frame's width from one thread's scratch.
class RowSpace {
public:
    // The most lanes in a vector. Rows are aligned to it, and have that margin on either side.
    static constexpr int kMaxLanes = 32;
    // Enough for the directional method, a row of RGB, and its means for chroma.
    static constexpr int kMaxRows = 32;

    // An odd number of cache lines. At 1920 pixels, all rows would otherwise share the same sets.
    static constexpr ptrdiff_t halfLength(int width)
    {
        return ptrdiff_t{kMaxLanes} * ((divideUp(divideUp(width, 2), kMaxLanes) + 2) | 1);
    }

    RowSpace(uint16_t *scratch, int width) : width_(width), half_(halfLength(width))
    {
        const size_t misalignment = reinterpret_cast<uintptr_t>(scratch) / 2 % kMaxLanes;
        next_ = scratch + (kMaxLanes - misalignment) + kMaxLanes;
    }

    // From a row's even pixels to its odd ones.
    ptrdiff_t half() const { return half_; }

    uint16_t *take(int rows)
    {
        uint16_t *first = next_;
        next_ += 2 * half_ * rows;
        return first;
    }

    // Extends a row by `reach` pixels at both ends.
    void mirror(uint16_t *row, int reach) const
    {
        const auto pixel = [&](int x) -> uint16_t & { return row[(x & 1) * half_ + (x >> 1)]; };
        for (int step = 1; step <= reach; step++) {
            pixel(-step) = pixel(reflect(-step, width_));
            pixel(width_ - 1 + step) = pixel(reflect(width_ - 1 + step, width_));
        }
    }

private:
    int width_;
    ptrdiff_t half_;
    uint16_t *next_;
};

constexpr size_t scratchLength(int width)
{
    return 2 * RowSpace::halfLength(width) * RowSpace::kMaxRows + 2 * RowSpace::kMaxLanes;
}

// The last `Count` rows of a plane, by their number, which may be a little below zero.
template <int Count>
class Ring {
public:
    explicit Ring(RowSpace &space) : first_(space.take(Count)), pitch_(2 * space.half()) {}

    uint16_t *row(int y) const { return first_ + pitch_ * ((y + 8 * Count) % Count); }

private:
    uint16_t *first_;
    ptrdiff_t pitch_;
};

} // namespace clvideo::debayer
