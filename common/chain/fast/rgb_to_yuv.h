// SPDX-License-Identifier: LGPL-2.1-or-later
// The loop that converts RGB of four bytes a pixel to 8-bit 4:2:0, two rows at a time.
#pragma once

#include "color/conversion.h"

namespace clvideo::chain {

// A cosited sum has twice as many pixels.
constexpr int chromaShiftFor(bool cosited)
{
    return cosited ? 17 : 16;
}

// The arithmetic of a ColorConversion with coarseLuma, for pixels of four bytes that become 4:2:0.
struct RgbToYuv {
    RgbToYuv(const ColorConversion &color, const PixelFormat &in, bool vFirst, bool cositedX);

    // Returns the luma of a pixel.
    uint8_t lumaOf(const uint8_t *pixel) const;
    // Returns a chroma component for the pixels from column x, in two rows of `width` pixels.
    uint8_t chromaOf(int component, const uint8_t *top, const uint8_t *bottom, int x,
                     int width) const;

    // The weights are for the bytes of a pixel. Luma has 8 fractional bits.
    std::array<uint8_t, 4> lumaWeights{};
    int lumaBias;
    // These are for the two chroma components in their stored order, and apply to sums of pixels.
    std::array<std::array<int16_t, 4>, 2> chromaWeights{};
    std::array<int32_t, 2> chromaBiases{};
    int chromaShift;
    bool cosited;
};

// Converts the columns from `begin` up to `end` of two stored rows of `width` pixels.
struct RgbRowPair {
    // Returns the columns that vectors can take. With cosited chroma, the frame's first is not one.
    std::pair<int, int> wholePairs(bool cosited) const
    {
        const int first = std::min(cosited && begin == 0 ? 2 : begin, end);
        return {first, first + (end - first) / 2 * 2};
    }

    std::array<const uint8_t *, 2> in;
    int begin;
    int end;
    int width;
    std::array<uint8_t *, 2> luma;
    uint8_t *chroma; // It gets the two components in turn.
};

} // namespace clvideo::chain
