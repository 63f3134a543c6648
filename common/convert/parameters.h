// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "image/colorimetry.h"
#include "image/pixel_format.h"

namespace clvideo::convert {

enum class Resampler { Nearest, Linear };

struct Parameters {
    const PixelFormat *in = nullptr;
    const PixelFormat *out = nullptr;
    Colorimetry colorimetry;
    Resampler resampler = Resampler::Nearest;
    ChromaSite site;

    bool interpolates() const { return resampler == Resampler::Linear && in->chromaShiftX != 0; }
};

} // namespace clvideo::convert
