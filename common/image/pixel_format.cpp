// SPDX-License-Identifier: LGPL-2.1-or-later
#include "image/pixel_format.h"

namespace clvideo {
namespace {

constexpr ColorModel kGray = ColorModel::Gray;
constexpr ColorModel kYuv = ColorModel::Yuv;

// The name of such a format lists its bytes in memory order.
PixelFormat bytewiseRgb(const char *name)
{
    const std::string_view bytes = name;
    const auto component = [&](char letter) -> Component {
        const size_t offset = bytes.find(letter);
        if (offset == std::string_view::npos)
            return {};
        return {0, static_cast<int>(bytes.size()), 8 * static_cast<int>(offset)};
    };
    return {name,
            ColorModel::Rgb,
            8,
            1,
            0,
            0,
            {component('R'), component('G'), component('B'), component('A')}};
}

} // namespace

PlaneShape PixelFormat::tightPlane(int plane, int width, int height) const
{
    // Packed 4:2:2 has its chroma in the luma's plane, so that plane holds whole pairs of pixels.
    const bool holdsChroma = hasChroma() && (plane == u().plane || plane == v().plane);
    const int rowBytes = holdsChroma ? chromaWidth(width) * u().wordBytes : width * y().wordBytes;
    return {rowBytes, rowBytes, holdsChroma ? divideUp(height, 1 << chromaShiftY) : height};
}

uint8_t *PixelFormat::store(uint8_t first, uint8_t green, uint8_t last, uint8_t *out) const
{
    if (pixelBytes() == 2) {
        const int pixel = first >> 3 | (green >> 2) << 5 | (last >> 3) << 11;
        *out++ = static_cast<uint8_t>(pixel);
        *out++ = static_cast<uint8_t>(pixel >> 8);
        return out;
    }
    if (fillerFirst())
        *out++ = 255;
    *out++ = first;
    *out++ = green;
    *out++ = last;
    if (pixelBytes() == 4 && !fillerFirst())
        *out++ = 255;
    return out;
}

Geometry tightGeometry(int rowBytes, int width, int height)
{
    return {width, height, {0, 0, width, height}, false, 1, {{{rowBytes, rowBytes, height}}}};
}

Geometry tightGeometry(const PixelFormat &format, int width, int height)
{
    Geometry geometry{width, height, {0, 0, width, height}, false, format.planeCount};
    for (int plane = 0; plane < format.planeCount; plane++)
        geometry.planes[plane] = format.tightPlane(plane, width, height);
    return geometry;
}

const std::vector<PixelFormat> &yuvFormats()
{
    // The tables are never destroyed, because streams may still run during exit.
    static const auto &formats = *new std::vector<PixelFormat>{
        {"I420", kYuv, 8, 3, 1, 1, {{{0, 1, 0}, {1, 1, 0}, {2, 1, 0}}}},
        {"YV12", kYuv, 8, 3, 1, 1, {{{0, 1, 0}, {2, 1, 0}, {1, 1, 0}}}},
        {"NV12", kYuv, 8, 2, 1, 1, {{{0, 1, 0}, {1, 2, 0}, {1, 2, 8}}}},
        {"NV21", kYuv, 8, 2, 1, 1, {{{0, 1, 0}, {1, 2, 8}, {1, 2, 0}}}},
        {"NV16", kYuv, 8, 2, 1, 0, {{{0, 1, 0}, {1, 2, 0}, {1, 2, 8}}}},
        {"NV61", kYuv, 8, 2, 1, 0, {{{0, 1, 0}, {1, 2, 8}, {1, 2, 0}}}},
        {"NV24", kYuv, 8, 2, 0, 0, {{{0, 1, 0}, {1, 2, 0}, {1, 2, 8}}}},
        {"Y41B", kYuv, 8, 3, 2, 0, {{{0, 1, 0}, {1, 1, 0}, {2, 1, 0}}}},
        {"Y42B", kYuv, 8, 3, 1, 0, {{{0, 1, 0}, {1, 1, 0}, {2, 1, 0}}}},
        {"Y444", kYuv, 8, 3, 0, 0, {{{0, 1, 0}, {1, 1, 0}, {2, 1, 0}}}},
        {"YUY2", kYuv, 8, 1, 1, 0, {{{0, 2, 0}, {0, 4, 8}, {0, 4, 24}}}},
        {"UYVY", kYuv, 8, 1, 1, 0, {{{0, 2, 8}, {0, 4, 0}, {0, 4, 16}}}},
        {"YVYU", kYuv, 8, 1, 1, 0, {{{0, 2, 0}, {0, 4, 24}, {0, 4, 8}}}},
        {"VYUY", kYuv, 8, 1, 1, 0, {{{0, 2, 8}, {0, 4, 16}, {0, 4, 0}}}},
        {"GRAY8", kGray, 8, 1, 0, 0, {{{0, 1, 0}}}},
        {"P010_10LE", kYuv, 10, 2, 1, 1, {{{0, 2, 6}, {1, 4, 6}, {1, 4, 22}}}},
        {"I420_10LE", kYuv, 10, 3, 1, 1, {{{0, 2, 0}, {1, 2, 0}, {2, 2, 0}}}},
    };
    return formats;
}

const std::vector<PixelFormat> &rgbFormats()
{
    static const auto &formats = *new std::vector<PixelFormat>{
        bytewiseRgb("BGRx"),
        bytewiseRgb("RGBx"),
        bytewiseRgb("xRGB"),
        bytewiseRgb("xBGR"),
        bytewiseRgb("BGRA"),
        bytewiseRgb("RGBA"),
        bytewiseRgb("ARGB"),
        bytewiseRgb("ABGR"),
        bytewiseRgb("RGB"),
        bytewiseRgb("BGR"),
        {"RGB16", ColorModel::Rgb, 6, 1, 0, 0, {{{0, 2, 11}, {0, 2, 5}, {0, 2, 0}}}},
    };
    return formats;
}

const PixelFormat *findFormat(std::string_view name)
{
    for (const std::vector<PixelFormat> *table : {&yuvFormats(), &rgbFormats()}) {
        for (const PixelFormat &format : *table) {
            if (name == format.name)
                return &format;
        }
    }
    return name == kArgb64.name ? &kArgb64 : nullptr;
}

} // namespace clvideo
