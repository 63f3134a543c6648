// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "image/format.h"

namespace clvideo {

// The bytes of a frame's first plane that analysis looks at: luma, or blue, green and red.
struct Channels {
    int count = 1;
    int pixelBytes = 1;
    std::array<int, 3> offsets{}; // Within a pixel.

    // For formats of 8 bits a sample.
    static Channels of(const YuvFormat &format)
    {
        return {1, format.y.wordBytes, {format.y.shift / 8}};
    }

    static Channels of(const RgbFormat &format)
    {
        const int green = format.fillerFirst ? 2 : 1;
        const int toBlue = format.blueFirst ? -1 : 1;
        return {3, format.pixelBytes, {green + toBlue, green, green - toBlue}};
    }
};

} // namespace clvideo
