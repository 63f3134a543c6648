// SPDX-License-Identifier: LGPL-2.1-or-later
// How sensors lay out their samples.
#pragma once

#include "image/image.h"

#include <string_view>
#include <vector>

namespace clvideo::debayer {

// Bit 0 is red's column in the 2x2 cell, and bit 1 its row.
enum class Pattern { Rggb, Grbg, Gbrg, Bggr };
constexpr std::array<const char *, 4> kPatternNames = {"rggb", "grbg", "gbrg", "bggr"};

// A sample is made from two bytes of its group, taken as a 16-bit word. Shifting the word left by
// `lift`, or with `split` only its low byte, brings the sample to the top.
struct Field {
    int highByte;
    int lowByte;
    int lift;
    bool split;
};

struct RawFormat {
    const char *suffix; // After the pattern's name in the caps.
    int depth;
    int groupSamples;
    int groupBytes;
    std::array<Field, 4> fields;

    bool packed() const { return groupSamples > 1; }
    int rowBytes(int width) const { return divideUp(width, groupSamples) * groupBytes; }
    int sample(const uint8_t *row, int x) const;
};

const std::vector<RawFormat> &rawFormats();
// Null for a suffix that is not in the table.
const RawFormat *findRawFormat(std::string_view suffix);

} // namespace clvideo::debayer
