// SPDX-License-Identifier: LGPL-2.1-or-later
#include "image/format.h"

#include <algorithm>

namespace clvideo {
namespace {

template <typename Format>
const Format *findByName(const std::vector<Format> &formats, std::string_view name)
{
    const auto found = std::find_if(formats.begin(), formats.end(),
                                    [&](const Format &format) { return name == format.name; });
    return found == formats.end() ? nullptr : &*found;
}

} // namespace

PlaneShape YuvFormat::tightPlane(int plane, int width, int height) const
{
    // Packed 4:2:2 has its chroma in the luma's plane, and so whole pixel pairs.
    const bool holdsChroma = hasChroma() && (plane == u.plane || plane == v.plane);
    const int rowBytes = holdsChroma ? chromaWidth(width) * u.wordBytes : width * y.wordBytes;
    return {rowBytes, rowBytes, holdsChroma ? divideUp(height, 1 << chromaShiftY) : height};
}

uint8_t *RgbFormat::store(uint8_t first, uint8_t green, uint8_t last, uint8_t *out) const
{
    if (pixelBytes == 2) {
        const int pixel = first >> 3 | (green >> 2) << 5 | (last >> 3) << 11;
        *out++ = static_cast<uint8_t>(pixel);
        *out++ = static_cast<uint8_t>(pixel >> 8);
        return out;
    }
    if (fillerFirst)
        *out++ = 255;
    *out++ = first;
    *out++ = green;
    *out++ = last;
    if (pixelBytes == 4 && !fillerFirst)
        *out++ = 255;
    return out;
}

Geometry tightGeometry(int rowBytes, int width, int height)
{
    return {width, height, {0, 0, width, height}, false, 1, {{{rowBytes, rowBytes, height}}}};
}

Geometry tightGeometry(const YuvFormat &format, int width, int height)
{
    Geometry geometry{width, height, {0, 0, width, height}, false, format.planeCount};
    for (int plane = 0; plane < format.planeCount; plane++)
        geometry.planes[plane] = format.tightPlane(plane, width, height);
    return geometry;
}

Geometry tightGeometry(const RgbFormat &format, int width, int height)
{
    return tightGeometry(width * format.pixelBytes, width, height);
}

const std::vector<YuvFormat> &yuvFormats()
{
    static const std::vector<YuvFormat> formats = {
        {"I420", 8, 3, 1, 1, {0, 1, 0}, {1, 1, 0}, {2, 1, 0}},
        {"YV12", 8, 3, 1, 1, {0, 1, 0}, {2, 1, 0}, {1, 1, 0}},
        {"NV12", 8, 2, 1, 1, {0, 1, 0}, {1, 2, 0}, {1, 2, 8}},
        {"NV21", 8, 2, 1, 1, {0, 1, 0}, {1, 2, 8}, {1, 2, 0}},
        {"NV16", 8, 2, 1, 0, {0, 1, 0}, {1, 2, 0}, {1, 2, 8}},
        {"NV61", 8, 2, 1, 0, {0, 1, 0}, {1, 2, 8}, {1, 2, 0}},
        {"NV24", 8, 2, 0, 0, {0, 1, 0}, {1, 2, 0}, {1, 2, 8}},
        {"Y41B", 8, 3, 2, 0, {0, 1, 0}, {1, 1, 0}, {2, 1, 0}},
        {"Y42B", 8, 3, 1, 0, {0, 1, 0}, {1, 1, 0}, {2, 1, 0}},
        {"Y444", 8, 3, 0, 0, {0, 1, 0}, {1, 1, 0}, {2, 1, 0}},
        {"YUY2", 8, 1, 1, 0, {0, 2, 0}, {0, 4, 8}, {0, 4, 24}},
        {"UYVY", 8, 1, 1, 0, {0, 2, 8}, {0, 4, 0}, {0, 4, 16}},
        {"YVYU", 8, 1, 1, 0, {0, 2, 0}, {0, 4, 24}, {0, 4, 8}},
        {"VYUY", 8, 1, 1, 0, {0, 2, 8}, {0, 4, 16}, {0, 4, 0}},
        {"GRAY8", 8, 1, 0, 0, {0, 1, 0}, {0, 0, 0}, {0, 0, 0}},
        {"P010_10LE", 10, 2, 1, 1, {0, 2, 6}, {1, 4, 6}, {1, 4, 22}},
        {"I420_10LE", 10, 3, 1, 1, {0, 2, 0}, {1, 2, 0}, {2, 2, 0}},
    };
    return formats;
}

const std::vector<RgbFormat> &rgbFormats()
{
    static const std::vector<RgbFormat> formats = {
        {"BGRx", 4, true, false}, {"RGBx", 4, false, false}, {"xRGB", 4, false, true},
        {"xBGR", 4, true, true},  {"BGRA", 4, true, false},  {"RGBA", 4, false, false},
        {"ARGB", 4, false, true}, {"ABGR", 4, true, true},   {"RGB", 3, false, false},
        {"BGR", 3, true, false},  {"RGB16", 2, true, false},
    };
    return formats;
}

const YuvFormat *findYuvFormat(std::string_view name)
{
    return findByName(yuvFormats(), name);
}

const RgbFormat *findRgbFormat(std::string_view name)
{
    return name == kArgb64.name ? &kArgb64 : findByName(rgbFormats(), name);
}

} // namespace clvideo
