// SPDX-License-Identifier: LGPL-2.1-or-later
// The fixed-point arithmetic that defines the output. The SIMD code and kernels/debayer.cl do
// exactly this, in other shapes. Between stages every value has 16 bits, and 65535 is full scale.
//
// Demosaicing is built from two steps that cannot overflow a 16-bit lane, and keep flat colour
// exact:
//   mean(a, b)                 = (a + b + 1) >> 1
//   correct(base, p, q, drop)  = base moved towards p - q by d - (d >> drop), where d = |p - q|,
//                                and clamped
// interpolate-inl.h has the methods.
#pragma once

#include "debayer/parameters.h"

#include <algorithm>

namespace clvideo::debayer {

constexpr int kFullScale = 0xffff;

// Rounds value / 257.
constexpr int toByte(int value)
{
    return (value - (value >> 8) + 128) >> 8;
}

// The input values that become 0 and full scale.
struct Levels {
    int black;
    int span;

    int above(int sample) const { return std::clamp(sample - black, 0, span); }
};

// Empty if the black level is not below the white.
std::optional<Levels> levelsFor(const Settings &settings, int depth);

// A gamma curve that is good to a fraction of an 8-bit code, and four times as fast in SIMD as a
// table. With products taken as (a x b) >> 16 and n = 65535 - x, it is
//   65535 - n x (slope + n x bend) - the sum of ((knot - x) * scale)^4 over the knots above x.
struct GammaSpline {
    uint16_t slope;
    uint16_t bend;
    std::array<uint16_t, 3> knots;
    std::array<uint16_t, 3> scales; // The first is 1.

    uint16_t at(uint32_t x) const;
};

struct GammaCurve {
    std::vector<uint16_t> table;       // For every linear value.
    std::optional<GammaSpline> spline; // What the table was made from, unless it is exact.
};

// The settings of one frame, in fixed point.
struct Tuning {
    Pattern pattern = Pattern::Rggb;
    Levels levels{};
    // By Colour, with 16 fractional bits: from above black to full scale, with the gain.
    std::array<uint32_t, 3> scales{};

    bool mixes = false;
    std::array<int32_t, 9> matrix{};
    int matrixShift = 0;

    const GammaCurve *gamma = nullptr; // It has static storage.

    // Whether the input is 8-bit, with no levels or gains to apply.
    bool plainBytes(const Parameters &parameters) const
    {
        constexpr uint32_t kScale = 257 << 16;
        return parameters.in->depth == 8 && levels.black == 0 && levels.span == 255 &&
               scales == std::array{kScale, kScale, kScale};
    }

    bool keepsColours() const { return !mixes && !gamma; }

    // Whether demosaiced pixels need only be rounded to bytes and stored.
    bool plainOutput(const Parameters &parameters) const
    {
        return parameters.out->inRgbFamily() && keepsColours();
    }

    // Of a row of the stored frame: its colour besides green, and the parity of that one's columns.
    Colour colourOf(int y) const { return (y ^ static_cast<int>(pattern) >> 1) & 1 ? kBlue : kRed; }
    int parityOf(int y) const
    {
        return (static_cast<int>(pattern) & 1) ^ (colourOf(y) == kBlue ? 1 : 0);
    }

    int level(int sample, Colour colour) const
    {
        const uint64_t scaled = uint64_t{scales[colour]} * levels.above(sample) >> 16;
        return static_cast<int>(std::min<uint64_t>(scaled, kFullScale));
    }
};

// Of `settings`, the levels are passed over for `levels`.
Tuning tune(const Parameters &parameters, const Settings &settings, Levels levels);

// A component of YUV is (offset + the sum of (channel x weight) >> 16) >> 8, and at most 255.
// In U only blue adds, and in V only red; the others subtract.
struct YuvWeights {
    explicit YuvWeights(Colorimetry colorimetry);

    static constexpr int kChromaOffset = 128 * 256 + 128;
    int lumaOffset;
    std::array<uint16_t, 3> y;
    std::array<uint16_t, 3> u;
    std::array<uint16_t, 3> v;
};

} // namespace clvideo::debayer
