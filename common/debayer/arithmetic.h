// SPDX-License-Identifier: LGPL-2.1-or-later
// The fixed-point arithmetic that defines the output. The SIMD code and the kernels do
// exactly this. Between stages every value has 16 bits, and 65535 is full scale.
//
// Demosaicing is built from two steps. They cannot overflow a 16-bit lane, and they keep a flat
// colour exact:
//   mean(a, b)                 is (a + b + 1) >> 1.
//   correct(base, p, q, drop)  moves base in the direction of p - q by d - (d >> drop), where
//                              d = |p - q|, and clamps the result.
// mosaic-inl.h has the stages before demosaicing, interpolate-inl.h and binning-inl.h the methods,
// and color/adjustments.h the stages after them.
#pragma once

#include "debayer/shading.h"

#include <algorithm>

namespace clvideo::debayer {

using chain::kFullScale;

// The input value `black` becomes 0, and black + span becomes full scale.
struct Levels {
    int black;
    int span;

    int above(int sample) const { return std::clamp(sample - black, 0, span); }
    // A sample is no defect unless it differs from all its neighbours by more than this.
    int defectThreshold() const { return span / 32; }
};

// Returns nothing if the black level is not below the white level.
std::optional<Levels> levelsFor(const Settings &settings, int depth);

// Returns value / 257, rounded.
constexpr int toByte(int value)
{
    return (value - (value >> 8) + 128) >> 8;
}

// With products taken as (a * b) >> 16, 16-bit grey is green, plus red * kGreyRed and
// blue * kGreyBlue, minus green times each of them. So a grey pixel keeps its value exactly.
constexpr uint16_t kGreyRed = 19595;
constexpr uint16_t kGreyBlue = 7471;

// A component of YUV is (offset + the sum of (channel * weight) >> 16) >> 8, and at most 255.
// In U only blue is added, and in V only red. The other two channels are subtracted.
struct YuvWeights {
    explicit YuvWeights(Colorimetry colorimetry);

    static constexpr int kChromaOffset = 128 * 256 + 128;
    int lumaOffset;
    // These are indexed by Color.
    std::array<uint16_t, 3> y;
    std::array<uint16_t, 3> u;
    std::array<uint16_t, 3> v;
};

// The settings of one frame, in fixed point.
struct Coefficients {
    Pattern pattern = Pattern::Rggb;
    Levels levels{};
    // For each Color, this takes a value above black to full scale, and applies the gain. It has 16
    // fractional bits.
    std::array<uint32_t, 3> scales{};
    // Values are limited to this after the gains, and again after shading.
    int ceiling = kFullScale;
    std::shared_ptr<const ShadingTable> shading;
    std::optional<chain::FixedMatrix> matrix; // It is empty for the identity.
    const chain::GammaCurve *gamma = nullptr; // The curve is static, or the tuning owns it.
    std::optional<chain::Contrast> contrast;

    // Returns whether the input has 8 bits, and needs no stage before demosaicing.
    bool plainBytes(const Parameters &parameters) const
    {
        constexpr uint32_t kScale = 257 << 16;
        return parameters.in->depth == 8 && levels.black == 0 && levels.span == 255 &&
               scales == std::array{kScale, kScale, kScale} && ceiling == kFullScale && !shading &&
               !parameters.correctsDefects;
    }

    bool keepsColors() const { return !matrix && !gamma && !contrast; }

    // A row of the stored frame has green and one other colour. These return that colour, and the
    // parity of its columns.
    Color colorOf(int y) const { return (y ^ static_cast<int>(pattern) >> 1) & 1 ? kBlue : kRed; }
    int parityOf(int y) const
    {
        return (static_cast<int>(pattern) & 1) ^ (colorOf(y) == kBlue ? 1 : 0);
    }

    Color colorAt(int x, int y) const { return (x & 1) == parityOf(y) ? colorOf(y) : kGreen; }

    int level(int sample, Color color) const
    {
        const uint64_t scaled = uint64_t{scales[color]} * levels.above(sample) >> 16;
        return static_cast<int>(std::min<uint64_t>(scaled, ceiling));
    }
};

// Returns whether gamma needs its exact table, and not a faster curve that is fitted to it.
bool needsExactGamma(const Parameters &parameters, const Settings &settings);

// `levels` is used in place of the levels in `settings`. This function takes nothing from the
// tuning, and leaves the ceiling and the shading at their defaults.
Coefficients coefficientsFor(const Parameters &parameters, const Settings &settings, Levels levels);

} // namespace clvideo::debayer
