// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

namespace clvideo::pipeline {

// The numbers are those of the stock scaler's `method` property.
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
};

} // namespace clvideo::pipeline
