// SPDX-License-Identifier: LGPL-2.1-or-later
// The arithmetic that the SIMD code and kernels/hog.cl share.
//
// A pixel's *slot* is the floor of its position plus 1, from 0 to bins. Sums have bins + 2 entries,
// so that its two votes go to entries slot and slot + 1 with no wrapping: entry n is bin n - 1, and
// the two ends are folded in afterwards.
#pragma once

#include "hog/parameters.h"

namespace clvideo::hog {

// Glyphs are computed from fixed-point samples, so that every backend draws the same bytes. A
// fixed-point sample is trunc(value x scale + offset), where the value is the square root if gamma
// correction is on. No root comes within 0.028 of a step, so a square root that is 8 ulp off gives
// the same integer. The sum of the squares of two differences fits in an int32.
struct KeyScale {
    float scale;
    float offset;
};

constexpr KeyScale keyScale(bool gamma)
{
    return gamma ? KeyScale{1848.8125F, 0.971058F} : KeyScale{128, 0.5F};
}

// For v = (|dy| - |dx|) / magnitude, the first quadrant's angle is 1/4 + v P(v^2) half turns, to
// within 6e-6. Unlike an arctangent this needs no division, which 32-bit NEON lacks.
inline constexpr std::array kAnglePolynomial = {0.225027345F, 0.0193781531F, 0.00226338335F,
                                                0.00332507335F};

// Glyphs are pixels, and must be the same everywhere. So their angles come from CORDIC, in
// integers: these are atan(2^-n), where 65536 is half a turn.
inline constexpr std::array kCordicAngles = {16384, 9672, 5110, 2594, 1302, 652, 326, 163, 81};
// A cell's strongest line is at half brightness when its votes come to this much a pixel.
constexpr int kGlyphKnee = 48;

struct Plan : Parameters {
    explicit Plan(const Parameters &parameters);

    // Half turns to positions.
    float angleScale() const { return static_cast<float>(bins) / (isSigned ? 2.0F : 1.0F); }

    // The value of each sample: its correctly rounded square root if gamma correction is on.
    //
    // Gradients and blocks use the colour channel with the largest dx * dx + dy * dy. Photographs
    // are full of near ties, so only OpenCV's exact arithmetic chooses as OpenCV does: these
    // values, and each product rounded to a float before the sum. A compiler may fuse a product
    // with the sum, so the code first adds a zero that the compiler cannot see to each product.
    std::array<float, 256> values{};

    // A block's weights are the product of one along each axis. For each pixel along a cell: its
    // weight in the two cells of the block that starts here, then in those of the one that ends
    // here.
    std::vector<std::array<float, 4>> weights;

    // Each bin's line, as cellSize^2 coverages of up to 65535. Sprites lie spriteLength apart.
    int spriteLength = 0;
    std::vector<uint16_t> sprites;
};

} // namespace clvideo::hog
