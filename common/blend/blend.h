// SPDX-License-Identifier: LGPL-2.1-or-later
// The blend stage on the CPU.
#pragma once

#include "blend/arithmetic.h"
#include "image/pixel_format.h"

namespace clvideo::blend {

// A picture that is ready to be blended. Its format is the frame's, or layerFormatFor() that.
struct Layer {
    const PixelFormat &format;
    const HostImage &image;
    // Its corner lies at this pixel of the frame, which is the first of a chroma sample.
    int x;
    int y;
    Blending blending;
};

// Blends the part of the layer that lies in `area` of the frame. The area must lie in both, and
// start on a chroma sample.
void blendLayer(const Layer &layer, const Rect &area, const PixelFormat &format,
                const HostImage &frame);

} // namespace clvideo::blend
