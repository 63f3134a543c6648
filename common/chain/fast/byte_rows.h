// SPDX-License-Identifier: LGPL-2.1-or-later
// Loops over rows of 8-bit samples, for conversions that keep the picture's size. They give the
// bytes of the general steps, and read and write no byte outside their rows.
#pragma once

#include <array>
#include <cstdint>

namespace clvideo::chain {

using ByteRows = std::array<const uint8_t *, 4>;

// Copies one channel of `count` words of 1, 2 or 4 bytes. If `second` is set, the result is the
// mean of the two rows.
void pickBytes(int wordBytes, int channel, const uint8_t *first, const uint8_t *second, int count,
               uint8_t *out);

// Writes `count` bytes from each of 2, 3 or 4 rows in turn.
void interleaveBytes(int channels, const ByteRows &rows, int count, uint8_t *out);

// Reorders the bytes of `count` words of four. A byte whose source is negative becomes 255.
void shuffleBytes(const std::array<int, 4> &sources, const uint8_t *in, int count, uint8_t *out);

// Splits two rows of two-byte words. out[0] and out[1] get byte `luma` of each, and out[2] the mean
// of their other bytes. Returns false, and does nothing, if the rows are too short for that to pay.
bool splitRowPair(int luma, const std::array<const uint8_t *, 2> &in, int count,
                  const std::array<uint8_t *, 3> &out, bool streaming);

} // namespace clvideo::chain
