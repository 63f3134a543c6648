// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "image/color_space.h"
#include "image/colorimetry.h"
#include "image/pixel_format.h"

namespace clvideo {

// What the samples of a frame mean.
struct VideoType {
    const PixelFormat *format = nullptr;
    // The matrix matters only for YUV. The range matters for RGB and grey too.
    Colorimetry colorimetry{};
    ChromaSite site{};
    ColorSpace space{};
};

} // namespace clvideo
