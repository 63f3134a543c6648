// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "cpu/scratch.h"

namespace clvideo::chain {

// Holds the last few chunks of consecutive rows that a RowReader has made.
class RowCache {
public:
    // This many bytes on each side of a row may be written too.
    static constexpr int kMargin = 64;

    // `chunkRows` is a power of two, and so is the number of chunks. That avoids divisions.
    void begin(int rowBytes, int chunkRows, int rowsInUse)
    {
        // With an odd number of cache lines, rows do not compete for the same cache sets.
        pitch_ = ptrdiff_t{kCacheLine} * (divideUp(rowBytes + 2 * kMargin, kCacheLine) | 1);
        chunkShift_ = __builtin_ctz(chunkRows);
        size_t chunks = 2;
        while ((chunks - 1) * chunkRows < static_cast<size_t>(rowsInUse))
            chunks *= 2;
        chunks_.assign(chunks, -1);
        if (uint64_t{chunks} * chunkRows * pitch_ > PTRDIFF_MAX)
            throw std::bad_alloc();
        bytes_.reserve(chunks * chunkRows * pitch_);
    }

    // Calls fill(first row, address) unless the row's chunk is there.
    template <typename Fill>
    const uint8_t *row(int y, const Fill &fill)
    {
        const int chunk = y >> chunkShift_;
        const ptrdiff_t slot = chunk & static_cast<int>(chunks_.size() - 1);
        uint8_t *first = bytes_.data() + kMargin + (slot << chunkShift_) * pitch_;
        if (chunks_[slot] != chunk) {
            fill(chunk << chunkShift_, first);
            chunks_[slot] = chunk;
        }
        return first + (y - (chunk << chunkShift_)) * pitch_;
    }

    ptrdiff_t pitch() const { return pitch_; }

private:
    cpu::Scratch<uint8_t> bytes_;
    std::vector<int> chunks_;
    ptrdiff_t pitch_ = 0;
    int chunkShift_ = 0;
};

} // namespace clvideo::chain
