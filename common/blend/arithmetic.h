// SPDX-License-Identifier: LGPL-2.1-or-later
// The arithmetic that blends a layer onto a frame, on their stored codes. The SIMD code and the
// kernels do exactly what is defined here.
//
// Colours are not multiplied by their alpha. A sample's *cover* is the sum of the alphas at the
// four corners of the pixels that it stands for.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace clvideo::blend {

// The numbers are those of the stock compositor's property. Add is Over, but adds the two alphas.
enum class Operator { Source, Over, Add };

// Weights have 30 fractional bits.
constexpr uint32_t kWhole = 1 << 30;

constexpr uint32_t multiplyHigh(uint32_t first, uint32_t second)
{
    return static_cast<uint32_t>(uint64_t{first} * second >> 32);
}

constexpr int mix(int under, int over, uint32_t weight)
{
    return under + static_cast<int>((int64_t{over - under} * weight + kWhole / 2) >> 30);
}

// How one layer is blended onto a frame with so many bits in a code.
struct Blending {
    // Up to this depth, weights of 15 bits are good enough, and vectors can make them.
    static constexpr int kQuickDepth = 12;

    Blending(Operator how, double opacity, int bits)
        : op(how), depth(bits), quickGain(gainFor(opacity, 17 + depth)),
          fineGain(gainFor(opacity, 32 + depth)), opaqueGain(gainFor(1, 32 + depth))
    {
    }

    int highest() const { return (1 << depth) - 1; }
    uint32_t fullCover() const { return 4 * highest(); }

    uint32_t weightOf(uint32_t cover) const
    {
        return depth <= kQuickDepth ? (cover << (14 - depth)) * quickGain >> 16 << 15
                                    : multiplyHigh(cover << (30 - depth), fineGain);
    }

    // A colour whose weight is 0 is not stored again.
    uint32_t colorWeight(uint32_t cover, uint32_t coverUnder) const
    {
        if (op == Operator::Source)
            return kWhole;
        if (coverUnder == fullCover())
            return weightOf(cover);
        const uint32_t over = multiplyHigh(cover << (30 - depth), fineGain);
        const uint32_t under = multiplyHigh(
            2 * multiplyHigh(coverUnder << (30 - depth), opaqueGain), 2 * (kWhole - over));
        return over == 0 ? 0 : static_cast<uint32_t>((uint64_t{over} << 18) / (over + under)) << 12;
    }

    int alphaOf(uint32_t cover, int under) const
    {
        if (op == Operator::Over)
            return mix(under, highest(), weightOf(cover));
        const int own = mix(0, highest(), weightOf(cover));
        return op == Operator::Source ? own : std::min(under + own, highest());
    }

    Operator op;
    int depth;
    uint32_t quickGain;
    uint32_t fineGain;
    uint32_t opaqueGain;

private:
    // Rounding up makes the weight of an opaque sample exactly whole.
    uint32_t gainFor(double opacity, int bits) const
    {
        return static_cast<uint32_t>(std::ceil(std::ldexp(opacity, bits) / fullCover()));
    }
};

} // namespace clvideo::blend
