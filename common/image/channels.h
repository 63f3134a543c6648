// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "image/pixel_format.h"

namespace clvideo {

// Says which bytes of a frame's first plane are analysed: luma, or blue, green and red.
struct Channels {
    int count = 1;
    int pixelBytes = 1;
    std::array<int, 3> offsets{}; // These count bytes from the start of a pixel.

    // The format must have 8 bits a sample.
    static Channels of(const PixelFormat &format)
    {
        const auto offset = [&](size_t component) {
            return format.components[component].shift / 8;
        };
        if (format.isRgb())
            return {3, format.pixelBytes(), {offset(2), offset(1), offset(0)}};
        return {1, format.y().wordBytes, {offset(0)}};
    }
};

} // namespace clvideo
