// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "debayer/raw_format.h"
#include "image/colorimetry.h"
#include "image/pixel_format.h"

#include <optional>

namespace clvideo::debayer {

enum class Method { Bilinear, Malvar, Directional };
enum class Gamma { None, Srgb, Bt709 };
enum Colour { kRed, kGreen, kBlue };

// What the kernels are built for.
struct Parameters {
    const RawFormat *in = nullptr;
    Pattern pattern = Pattern::Rggb;
    Method method = Method::Bilinear;
    const PixelFormat *out = nullptr; // The RGB family, ARGB64, GRAY8, NV12 or I420.
    Colorimetry colorimetry;
};

constexpr double kMaxGain = 16;
constexpr double kMaxMatrixEntry = 16;
using ColourMatrix = std::array<double, 9>;
constexpr ColourMatrix kIdentity = {1, 0, 0, 0, 1, 0, 0, 0, 1};

// What may change from frame to frame, at no cost.
struct Settings {
    std::optional<Pattern> pattern;
    unsigned blackLevel = 0;
    unsigned whiteLevel = 0; // 0 is the largest sample.
    std::array<double, 3> gains = {1, 1, 1};
    bool autoWhiteBalance = false;
    ColourMatrix matrix = kIdentity;
    Gamma gamma = Gamma::None;
};

} // namespace clvideo::debayer
