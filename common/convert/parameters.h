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
    bool limitedOutput = false; // The RGB runs from 16 to 235.

    // Returns whether a Converter has code for this pair of formats.
    bool supported() const
    {
        const bool words = in->packing == Packing::Words && !in->isRgb();
        const bool samples = in->depth == 8 || (in->depth == 10 && in->chromaShiftX == 1);
        return words && samples && out->isPackedRgb() && out->depth <= 8 &&
               !(in->hasAlpha() && out->hasAlpha());
    }
    bool interpolates() const { return resampler == Resampler::Linear && in->chromaShiftX != 0; }
};

} // namespace clvideo::convert
