// SPDX-License-Identifier: LGPL-2.1-or-later
// A Backend holds a frame's pyramid, and does all the work that reads pixels. Its results are
// integers that this file defines exactly, so the search that follows them finds the same poses on
// every backend. Beyond a level's edge, its outermost pixels are repeated.
#pragma once

#include "image/colorimetry.h"
#include "pose/pose.h"

namespace clvideo::pose {

// Luma is the sum of blue, green and red times these weights, rounded.
constexpr int kLumaBits = 15;
inline std::array<int, 3> lumaFactors(Matrix matrix)
{
    const LumaWeights weights = lumaWeights(matrix);
    const auto blue = static_cast<int>(std::lround(weights.blue * (1 << kLumaBits)));
    const auto red = static_cast<int>(std::lround(weights.red * (1 << kLumaBits)));
    return {blue, (1 << kLumaBits) - blue - red, red};
}

// A Tap is one pixel of a stencil, relative to the pixel under the template's centre.
struct Tap {
    int16_t x;
    int16_t y;
    float weight; // This is a whole number.
};

// A *stencil* is a sample of the template at one angle and scale, for the coarse search. Its n
// weights add up to 0, and their norm is kWeightNorm * sqrt(n). Pixels count from -128 to 127. So
// no sum over a stencil passes 2^24, and floats hold all of them exactly.
struct Stencils {
    static constexpr int kMaxTaps = 96;
    static constexpr int kWeightNorm = 256;

    int level = 0;         // This is the level of the frame.
    int reach = 0;         // No tap's x or y is larger in magnitude.
    std::vector<Tap> taps; // Each stencil has kMaxTaps places.
    std::vector<int32_t> tapCounts;
    std::vector<Pose> poses; // Their centres are 0.

    int count() const { return static_cast<int>(poses.size()); }
};

// A *key* ranks a stencil at a position. Its high half is a logarithm of the correlation
// coefficient, and its low half is 0xffff minus the stencil's index. With P, S and Q for the sums
// of the products, the pixels and their squares, the high half is
//
//     max(0, (2 * lg(max(P, 1)) - lg((n * Q - S * S + n * n) >> 4) - kKeyBias) >> 4)
//
// lg(v) is about 2^15 * (127 + log2(v)). With b for the bits of float(v), shifted right by 8, and m
// for the low 15 bits of b, it is b + ((m * (2^15 - m) >> 15) * kLogBend >> 15). The term n * n
// keeps the rounding errors of a flat area from correlating.
namespace key {
constexpr int kLogBend = 11340;
constexpr int kOctaves = 8; // The squared coefficient is told apart down to 2^-kOctaves.
constexpr int kBias = (127 + 16 + 4 - kOctaves) << 15;
constexpr int kStepsPerOctave = 1 << 11;

inline int stencilOf(int32_t value)
{
    return 0xffff - (value & 0xffff);
}
inline double scoreOf(int32_t value)
{
    return std::exp2((1.0 * (value >> 16) / kStepsPerOctave - kOctaves) / 2);
}
// Returns the lowest key with this score, which is above the key of a flat area.
inline int32_t lowestWith(double score)
{
    const double steps = (2 * std::log2(std::clamp(score, 0.07, 2.0)) + kOctaves) * kStepsPerOctave;
    return static_cast<int32_t>(steps) << 16;
}
} // namespace key

// This holds the highest key for each pixel of a level.
struct KeyMap {
    const int32_t *keys = nullptr;
    int width = 0;
    int height = 0;
    int pitch = 0;

    const int32_t *row(int y) const { return keys + ptrdiff_t{y} * pitch; }
    int32_t at(int x, int y) const { return row(y)[x]; }
};

// These are the compared pixels of one level of a template, as planes of numbers. The first two
// planes are their x and y. The others are their value, its derivatives by x, y, angle and
// scale, and the sum of its differences from its four neighbours. None of those is larger than
// kMaxWeight in magnitude.
struct Points {
    static constexpr int kWeights = 6;
    static constexpr int kPlanes = 2 + kWeights;
    static constexpr int kMaxWeight = 1023;
    static constexpr int kPadding = 32; // A plane's length is a multiple of this.

    int count = 0;
    std::vector<int16_t> planes;

    int pitch() const { return roundUp(count, kPadding); }
    const int16_t *plane(int index) const { return planes.data() + ptrdiff_t{pitch()} * index; }
};

// A Warp samples a level of the frame at a run of points. With 16 fraction bits, a point goes to
//
//     (left + cosine * x - sine * y, top + sine * x + cosine * y),
//
// where 0 is the centre of pixel 0. The sample is bilinear with 8 bits of each fraction, and is
// rounded once, to a byte.
struct Warp {
    static constexpr int kFractionBits = 16;
    static constexpr int kMaxPoints = 2048;

    int32_t left;
    int32_t top;
    int32_t cosine;
    int32_t sine;
    int32_t first; // This is a multiple of kMaxPoints.
    int32_t count;
    int32_t level;
};

// These are the sums of a Warp's samples, of their squares, and of their products with each weight.
using WarpSums = std::array<int32_t, 2 + Points::kWeights>;

class Backend {
public:
    virtual ~Backend() = default;

    // These give the size of level 0.
    virtual int width() const = 0;
    virtual int height() const = 0;
    // Once this is true, all results may be anything.
    virtual bool cancelled() const = 0;

    // The result is valid until the next call.
    virtual KeyMap rank(const Stencils &stencils) = 0;
    // Writes one entry of `sums` for each warp.
    virtual void sum(const Points &points, const std::vector<Warp> &warps, WarpSums *sums) = 0;
};

} // namespace clvideo::pose
