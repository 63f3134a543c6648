// SPDX-License-Identifier: LGPL-2.1-or-later
// The fixed-point arithmetic of the stages that adjust RGB: a matrix, a gamma curve and contrast.
// Every value has 16 bits. The SIMD code and the kernels do exactly what is defined here.
#pragma once

#include "image/colorimetry.h"

#include <algorithm>
#include <optional>
#include <vector>

namespace clvideo::chain {

enum Color { kRed, kGreen, kBlue };

constexpr int kFullScale = 0xffff;

// The entries are listed row by row.
using ColorMatrix = std::array<double, 9>;
// These are added after a matrix, and are parts of full scale.
using ColorOffsets = std::array<double, 3>;

// A colour matrix with as many fractional bits as keep every sum within 32 bits.
struct FixedMatrix {
    FixedMatrix(const ColorMatrix &matrix, const ColorOffsets &added);

    // Returns what a colour's sum starts from: its offset, and the half that rounds.
    int32_t bias(size_t color) const { return (2 * offsets[color] + 1) * (1 << (shift - 1)); }

    std::array<int32_t, 9> entries{};
    std::array<int32_t, 3> offsets{}; // These have no fractional bits.
    int shift;                        // The number of fractional bits.
};

ColorMatrix multiply(const ColorMatrix &left, const ColorMatrix &right);
ColorOffsets multiply(const ColorMatrix &left, const ColorOffsets &right);

// Returns the matrix that scales each linear colour's distance from the grey of the same luminance.
ColorMatrix saturationMatrix(double saturation);

enum class Gamma { None, Srgb, Bt709 };

// A gamma curve that is accurate to a fraction of an 8-bit code. In SIMD code it is four times as
// fast as a table. With products taken as (a * b) >> 16, and n = 65535 - x, its value is
//   65535 - n * (slope + n * bend) - the sum of ((knot - x) * scale)^4 over the knots above x.
struct GammaSpline {
    uint16_t slope;
    uint16_t bend;
    std::array<uint16_t, 3> knots;
    std::array<uint16_t, 3> scales; // The first scale is always 1.

    uint16_t at(uint32_t x) const;
};

// A rising curve of 16 straight segments, so that a byte shuffle can look them up. Each segment
// spans 2^Shift values, and later values give the end of the curve.
template <int Shift>
struct Segments {
    static constexpr int kCount = 16;
    static constexpr uint32_t kLast = (kCount << Shift) - 1;

    uint32_t at(uint32_t x) const
    {
        x = std::min(x, kLast);
        return starts[x >> Shift] + ((x << (16 - Shift) & kFullScale) * rises[x >> Shift] >> 16);
    }

    std::array<uint16_t, kCount> starts;
    std::array<uint16_t, kCount> rises;
};

// Any smooth gamma curve, as the sum of short segments in the shadows and long ones above them.
struct GammaSegments {
    Segments<10> shadows;
    Segments<12> rest;
};

struct GammaCurve {
    std::vector<uint16_t> table; // It has an entry for every linear value.
    // The table was made from one of these, unless it is exact.
    std::optional<GammaSpline> spline{};
    std::optional<GammaSegments> segments{};
};

// Returns the curve with this table. Unless it must be exact, segments replace the table if they
// stay within half an 8-bit code of it.
GammaCurve curveFromTable(std::vector<uint16_t> table, bool exact);

// Returns a curve with static storage, or null for Gamma::None.
const GammaCurve *gammaCurve(Gamma gamma, bool exact);

// Scales the distance from half of full scale, by a factor from 0 to 2.
struct Contrast {
    explicit Contrast(double factor);

    uint16_t at(uint32_t x) const
    {
        const uint32_t above = x > cut ? x - cut : 0;
        return std::min<uint32_t>(2 * ((above * halfSlope >> 16) + halfLift), kFullScale);
    }
    bool operator==(const Contrast &other) const
    {
        return cut == other.cut && halfSlope == other.halfSlope && halfLift == other.halfLift;
    }

    uint16_t cut;
    uint16_t halfSlope;
    uint16_t halfLift;
};

} // namespace clvideo::chain
