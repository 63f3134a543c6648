// SPDX-License-Identifier: LGPL-2.1-or-later
// Pixel formats as data, so that SIMD code, kernels and caps all follow one table.
#pragma once

#include "image/image.h"

#include <string_view>
#include <vector>

namespace clvideo {

// A row of the plane is a run of little-endian words, and each word holds one sample.
struct Component {
    int plane;
    int wordBytes;
    int shift; // Of the sample's lowest bit.
};

struct YuvFormat {
    const char *name; // As GStreamer spells it.
    int depth;
    int planeCount;
    // Log2 of the luma samples per chroma sample.
    int chromaShiftX;
    int chromaShiftY;
    Component y;
    Component u;
    Component v;

    bool hasChroma() const { return u.wordBytes != 0; }
    int chromaWidth(int width) const { return divideUp(width, 1 << chromaShiftX); }
    // The plane's size, without padding.
    PlaneShape tightPlane(int plane, int width, int height) const;
};

struct RgbFormat {
    const char *name;
    int pixelBytes; // 2 is RGB 5:6:5.
    bool blueFirst;
    bool fillerFirst; // Where a four-byte pixel has its alpha or padding.

    // The formats with 8 bits for each channel.
    bool inRgbFamily() const { return pixelBytes == 3 || pixelBytes == 4; }

    PlaneShape tightPlane(int width, int height) const
    {
        return {width * pixelBytes, width * pixelBytes, height};
    }

    // Stores a pixel of up to 8 bits a channel, given in memory order. Returns where the next goes.
    uint8_t *store(uint8_t first, uint8_t green, uint8_t last, uint8_t *out) const;
};

// 16 bits a channel, in native byte order.
inline constexpr RgbFormat kArgb64 = {"ARGB64", 8, false, true};

// Whole frames with no padding.
Geometry tightGeometry(int rowBytes, int width, int height);
Geometry tightGeometry(const YuvFormat &format, int width, int height);
Geometry tightGeometry(const RgbFormat &format, int width, int height);

const std::vector<YuvFormat> &yuvFormats();
// Those of up to 8 bits a channel, in order of preference.
const std::vector<RgbFormat> &rgbFormats();

// Null for a name that is not in the table.
const YuvFormat *findYuvFormat(std::string_view name);
const RgbFormat *findRgbFormat(std::string_view name);

} // namespace clvideo
