// SPDX-License-Identifier: LGPL-2.1-or-later
// What RGB values mean. colorimetry.h says how samples code those values.
#pragma once

#include <array>

namespace clvideo {

// Cameras tag the transfer functions of standard range too loosely to tell them apart.
enum class Transfer { Sdr, Pq, Hlg };

// These are the CIE 1931 x and y of red, green, blue and white. The defaults are BT.709's.
struct Primaries {
    std::array<double, 4> x{0.64, 0.30, 0.15, 0.3127};
    std::array<double, 4> y{0.33, 0.60, 0.06, 0.3290};

    bool operator==(const Primaries &other) const { return x == other.x && y == other.y; }
};

inline constexpr Primaries kBt2020Primaries{{0.708, 0.170, 0.131, 0.3127},
                                            {0.292, 0.797, 0.046, 0.3290}};

// The default is that of ordinary video, and of sRGB.
struct ColorSpace {
    Transfer transfer = Transfer::Sdr;
    Primaries primaries{};

    bool isHdr() const { return transfer != Transfer::Sdr; }
    bool operator==(const ColorSpace &other) const
    {
        return transfer == other.transfer && primaries == other.primaries;
    }
};

// These are in cd/m².
constexpr double kSdrWhite = 203;
constexpr double kUsualPeak = 1000; // This is HLG's, and that of PQ with no metadata.

} // namespace clvideo
