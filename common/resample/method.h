// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

namespace clvideo::chain {

// The numbers are those of the stock scaler's `method` property, which lacks Auto.
enum class ScaleMethod {
    Nearest,
    Bilinear,
    FourTap,
    Lanczos,
    Bilinear2,
    Sinc,
    Hermite,
    Spline,
    CatmullRom,
    Mitchell,
    // For each grid and axis, this is Bilinear down to half the size, and Bilinear2 below that.
    Auto = 100,
};

// Returns whether a sample has at most two taps along each axis, at any scale.
constexpr bool hasTwoTaps(ScaleMethod method)
{
    return method == ScaleMethod::Nearest || method == ScaleMethod::Bilinear;
}

} // namespace clvideo::chain
