// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <string>

namespace clvideo::bench {

struct Video {
    std::string format;
    int width;
    int height;
    // YUV has a decoder's caps. With bt601, it has the centred chroma that libyuv and OpenCV
    // assume.
    std::string colorimetry = "bt709";

    Video as(const std::string &other) const { return {other, width, height, colorimetry}; }
    Video inBt601() const { return {format, width, height, "bt601"}; }
    bool isHdr() const { return colorimetry.rfind("bt2100", 0) == 0; }
    std::string text() const
    {
        return format + " " + std::to_string(width) + "x" + std::to_string(height) +
               (isHdr() ? " " + colorimetry : "");
    }
};

} // namespace clvideo::bench
