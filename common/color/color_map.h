// SPDX-License-Identifier: LGPL-2.1-or-later
// The fixed-point arithmetic that takes a pixel from one colour space to another. The SIMD code and
// the kernels do exactly what is defined here.
//
// Light spans more than 30 stops, and must still fit lanes of 16 bits. So it comes in as its square
// root, is scaled by a power of two for the matrix, and goes on as a logarithm. There, tone mapping
// and HLG's system gamma are sums.
#pragma once

#include "color/spline.h"
#include "image/color_space.h"

#include <vector>

namespace clvideo::chain {

// A *level* is a logarithm of light, with this many bits for the part of a stop. It is 0 for the
// output's brightest light, and INT16_MIN for none.
constexpr int kStopBits = 10;

// Lowers the levels that lie between the knee of the tone curve and the picture's peak.
struct ToneMap {
    // Does nothing to the picture.
    ToneMap() = default;
    // The peak is in cd/m².
    explicit ToneMap(double peak);

    // Returns the highest level that the curve allows, this far below the peak.
    int limitAt(int distance) const
    {
        return top - multiplyFraction(drop(distance << stretch), 1 << (15 - kDropBits));
    }
    // Returns how much to lower a pixel whose highest channel has this level.
    int operator()(int level) const
    {
        return std::max(level - limitAt(std::clamp(peakLevel - level, 0, span)), 0);
    }

    static constexpr int kDropBits = 3;

    int top = INT16_MAX;
    int peakLevel = 0;
    int span = 0; // The knee lies this far below the peak.
    int stretch = 0;
    Spline drop; // It has kDropBits more bits than a level.
};

// A spline serves outputs of 8 bits. The others need a table, which is slower on the CPU.
struct Curve {
    Curve() = default;
    Curve(const std::function<double(double)> &curve, bool exact);

    int operator()(int x) const { return table.empty() ? spline(x) : table[x]; }

    Spline spline;
    std::vector<int16_t> table;
};

struct ColorMap {
    // The input's R', G' and B' have this many bits, and the output's have 15.
    static constexpr int kSignalBits = 14;
    static constexpr int kMaxSignal = (1 << kSignalBits) - 1;
    // Roots are doubled at most this often. Their squares are then exact.
    static constexpr int kMaxDoublings = 8;
    static constexpr int kMixBits = 13;
    // A mix keeps only these bits, so that any device makes an exact float of it.
    static constexpr int kKeptBits = ~63;
    // The bits of such a float, less this, are nearly a level.
    static constexpr int kFloatBias = (127 + 15 + kMixBits) << kStopBits;

    // A mix of light is green, plus these parts of red's and blue's distances from it. So grey
    // stays grey.
    using Mix = std::array<int16_t, 2>;
    using Pixel = std::array<int, 3>;

    // The caller fills in the members of the first step, which gives `white` for a signal of 1.
    ColorMap(const ColorSpace &from, double white, const ColorSpace &to, int outDepth);

    // Takes a float's bits, less kFloatBias, to its true logarithm.
    static int levelOf(int rough)
    {
        const int along = (rough & ((1 << kStopBits) - 1)) << (15 - kStopBits);
        const int bend = kCorrection[1] + multiplyFraction(along, kCorrection[2]);
        return rough + multiplyFraction(multiplyFraction(along, INT16_MAX - along),
                                        kCorrection[0] + multiplyFraction(along, bend));
    }
    static constexpr std::array kCorrection = {448, -239, 79};

    // Takes a sample to the whole range of 16 bits.
    int widened(int sample) const { return deep ? sample : 2 * sample + INT16_MIN; }
    const char *name() const { return mapsTones ? "tone-map" : "color-map"; }
    ToneMap toneMapFor(double peak) const { return mapsTones ? ToneMap(peak) : ToneMap(); }
    // Takes working samples of the input to the output's R', G' and B'.
    Pixel operator()(const Pixel &samples, const ToneMap &tones) const;

    // The first step makes R', G' and B' from widened samples.
    bool deep = false; // The input has 16 bits.
    bool fromRgb = false;
    // These are for luma or RGB, and then for V in red, V in green, U in green and U in blue.
    std::array<int16_t, 5> gains{};
    int16_t bias = 0;

    Curve root; // It takes twice the signal.
    std::array<Mix, 3> gamut{};
    Mix luminance{};
    // Each level gains this fraction of the luminance's level.
    int16_t systemGamma = 0;
    int16_t brightest = 0; // This is the level of the input's brightest light.
    bool mapsTones = false;
    Curve signal; // It takes a level plus INT16_MAX.
};

} // namespace clvideo::chain
