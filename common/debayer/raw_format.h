// SPDX-License-Identifier: LGPL-2.1-or-later
// The layouts of a sensor's samples in memory.
#pragma once

#include "image/image.h"

#include <string_view>
#include <vector>

namespace clvideo::debayer {

// Bit 0 of the value is red's column in the 2x2 cell, and bit 1 is its row.
enum class Pattern { Rggb, Grbg, Gbrg, Bggr };
constexpr std::array<const char *, 4> kPatternNames = {"rggb", "grbg", "gbrg", "bggr"};

// A sample is made from two bytes of its group, which form a 16-bit word. Shifting that word left
// brings the sample to its top. With `split`, only the word's low byte is shifted.
struct SampleBits {
    int highByte;
    int lowByte;
    int leftShift;
    bool split;
};

struct RawFormat {
    const char *suffix; // It follows the pattern's name in the caps.
    int depth;
    // A row is made of groups, each with so many samples in so many bytes.
    int groupSamples;
    int groupBytes;
    std::array<SampleBits, 4> fields;

    bool packed() const { return groupSamples > 1; }
    int rowBytes(int width) const { return divideUp(width, groupSamples) * groupBytes; }
    int sample(const uint8_t *row, int x) const;
};

const std::vector<RawFormat> &rawFormats();
// Returns null for a suffix that is not in the table.
const RawFormat *findRawFormat(std::string_view suffix);

} // namespace clvideo::debayer
