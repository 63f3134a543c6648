// SPDX-License-Identifier: LGPL-2.1-or-later
// This header defines the arithmetic that the SIMD code and kernels/hog/votes.cl share.
//
// A pixel's *position* is its angle measured in bins. Its *slot* is floor(position) + 1, which runs
// from 0 to bins. A histogram has bins + 2 entries, so the pixel's two votes go to entries slot and
// slot + 1 with no wrapping. Entry n is bin n - 1. The first and last entries are added to their
// bins afterwards. The CPU's blocks save the first entry: they take slot 0 as slot `bins`.
#pragma once

#include "hog/parameters.h"

namespace clvideo::hog {

// Glyphs are computed from fixed-point samples, so that every backend draws the same bytes. A
// fixed-point sample is trunc(value x scale + offset), where the value is the square root if gamma
// correction is on. No root comes within 0.028 of a step, so a square root that is 8 ulp off gives
// the same integer. The sum of the squares of two differences fits in an int32.
struct FixedPointScale {
    float scale;
    float offset;
};

constexpr FixedPointScale fixedPointScale(bool gamma)
{
    return gamma ? FixedPointScale{1848.8125F, 0.971058F} : FixedPointScale{128, 0.5F};
}

// For v = (|dy| - |dx|) / magnitude, the first quadrant's angle is 1/4 + v P(v^2) half turns, to
// within 6e-6. Unlike an arctangent this needs no division, which 32-bit NEON lacks.
inline constexpr std::array kAnglePolynomial = {0.225027345F, 0.0193781531F, 0.00226338335F,
                                                0.00332507335F};

// Glyphs must be the same bytes on every backend, so their angles come from the integer CORDIC
// algorithm. This table holds atan(2^-n), in units where 65536 is half a turn.
inline constexpr std::array kCordicAngles = {16384, 9672, 5110, 2594, 1302, 652, 326, 163, 81};
// A cell's strongest line has half brightness when its votes average this much for each pixel.
constexpr int kGlyphKnee = 48;

// Reflects an index into a row of `size` samples, without repeating the samples at its ends.
inline int reflect(int index, int size)
{
    const int period = 2 * (size - 1);
    if (index >= 0 && index < size)
        return index;
    return period == 0 ? 0 : size - 1 - std::abs(size - 1 - std::abs(index) % period);
}

// A Plan holds the tables that follow from the parameters. It does not change after construction.
struct Plan : Parameters {
    explicit Plan(const Parameters &parameters);

    // Returns the factor that converts an angle in half turns to a position.
    float angleScale() const { return static_cast<float>(bins) / (isSigned ? 2.0F : 1.0F); }

    // The value of each sample: its correctly rounded square root if gamma correction is on.
    //
    // Gradients and blocks use the colour channel with the largest dx * dx + dy * dy. Photographs
    // are full of near ties, so only OpenCV's exact arithmetic chooses as OpenCV does: these
    // values, and each product rounded to a float before the sum. A compiler may fuse a product
    // with the sum, so the code first adds a zero that the compiler cannot see to each product.
    std::array<float, 256> values{};

    // A pixel's weight in a block is the product of one weight along each axis. Each pixel along a
    // cell has four: two for the cells of the block that starts in its cell, and then two for the
    // cells of the block that ends there.
    std::vector<std::array<float, 4>> weights;

    // A sprite is the picture of one bin's line: cellSize^2 coverage values of up to 65535. Each
    // sprite starts spriteLength elements after the previous one.
    int spriteLength = 0;
    std::vector<uint16_t> sprites;
};

} // namespace clvideo::hog
