// SPDX-License-Identifier: LGPL-2.1-or-later
// The scratch rows within the Bayer source. A row holds 16-bit values: first those of its even
// pixels, then those of its odd pixels. In this layout a vector holds one colour of the mosaic, and
// bytes are split and joined without a shuffle.
#pragma once

#include "rows/row.h"

namespace clvideo::debayer {

using RowScratch = cpu::Scratch<uint16_t>;

// Returns the index mirrored into [0, count). The edge is not repeated, so the parity is kept.
inline int reflect(int index, int count)
{
    while (index < 0 || index >= count)
        index = index < 0 ? -index : 2 * (count - 1) - index;
    return index;
}

// Hands out rows of one width from one thread's scratch memory, which it does not own.
class RowAllocator {
public:
    // No vector has more lanes than this. Each half of a row is aligned to this many values, and
    // has a margin of as many on both sides.
    static constexpr int kMaxLanes = 32;

    // Makes room for so many rows of `width` pixels.
    static void reserve(RowScratch &scratch, int rows, int width)
    {
        scratch.reserve(2 * halfLength(width) * rows + kMaxLanes);
    }

    RowAllocator(const RowScratch &scratch, int width)
        : width_(width), half_(halfLength(width)), next_(scratch.data() + kMaxLanes)
    {
    }

    // Returns the distance from a row's even pixels to its odd pixels, in values.
    ptrdiff_t half() const { return half_; }

    // Returns the first of so many consecutive rows.
    uint16_t *take(int rows)
    {
        uint16_t *first = next_;
        next_ += 2 * half_ * rows;
        return first;
    }

    // Extends a row at both ends, by reflecting `radius` pixels.
    void mirror(uint16_t *row, int radius) const
    {
        const auto pixel = [&](int x) -> uint16_t & { return row[(x & 1) * half_ + (x >> 1)]; };
        for (int step = 1; step <= radius; step++) {
            pixel(-step) = pixel(reflect(-step, width_));
            pixel(width_ - 1 + step) = pixel(reflect(width_ - 1 + step, width_));
        }
    }

private:
    // The length is an odd number of cache lines. Otherwise, at 1920 pixels, all rows would fall
    // into the same cache sets.
    static constexpr ptrdiff_t halfLength(int width)
    {
        return ptrdiff_t{kMaxLanes} * ((divideUp(divideUp(width, 2), kMaxLanes) + 2) | 1);
    }

    int width_;
    ptrdiff_t half_;
    uint16_t *next_;
};

// A ring buffer with the last `Count` rows of a plane. A row's number may be a little below zero.
template <int Count>
class RowRing {
public:
    explicit RowRing(RowAllocator &rows) : first_(rows.take(Count)), pitch_(2 * rows.half()) {}

    uint16_t *row(int y) const { return first_ + pitch_ * ((y + 8 * Count) % Count); }

private:
    uint16_t *first_;
    ptrdiff_t pitch_;
};

// One row of demosaiced RGB, as the chain's samples. To a stage, each half is a chain::Row.
struct SplitRow {
    // The three channels of a grey row are the same memory, so a stage gets only the first.
    SplitRow(RowAllocator &rows, bool isGrey) : half(rows.half()), grey(isGrey)
    {
        for (chain::Sample *&channel : channels)
            channel = reinterpret_cast<chain::Sample *>(rows.take(1));
        if (grey)
            channels.fill(channels[0]);
    }

    chain::Row pixels(int parity) const
    {
        chain::Row row{};
        for (int channel = 0; channel < (grey ? 1 : 3); channel++)
            row[channel] = channels[channel] + parity * half;
        return row;
    }

    std::array<chain::Sample *, 3> channels{};
    ptrdiff_t half;
    bool grey;
};

} // namespace clvideo::debayer
