// SPDX-License-Identifier: LGPL-2.1-or-later
#include "image/pixel_format.h"

#include "image/row_codec.h"

#include <algorithm>

namespace clvideo {
namespace {

constexpr ColorModel kGray = ColorModel::Gray;
constexpr ColorModel kYuv = ColorModel::Yuv;
constexpr ColorModel kRgb = ColorModel::Rgb;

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

PixelFormat tiledNv12(const char *name, TileShape luma, TileShape chroma)
{
    return {name,  kYuv,          8, 2, 1, 1, {{{0, 1, 0}, {1, 2, 0}, {1, 2, 8}}}, Packing::Tiles,
            false, {luma, chroma}};
}

const std::vector<PixelFormat> &otherFormats()
{
    constexpr std::array<Component, 4> kPlanarWords = {{{0, 2, 0}, {1, 2, 0}, {2, 2, 0}}};
    constexpr std::array<Component, 4> kLikeP010 = {{{0, 2, 6}, {1, 4, 6}, {1, 4, 22}}};
    static const auto &formats = *new std::vector<PixelFormat>{
        {"RGBP", kRgb, 8, 3, 0, 0, {{{0, 1, 0}, {1, 1, 0}, {2, 1, 0}}}},
        {"BGRP", kRgb, 8, 3, 0, 0, {{{2, 1, 0}, {1, 1, 0}, {0, 1, 0}}}},
        {"GBR", kRgb, 8, 3, 0, 0, {{{2, 1, 0}, {0, 1, 0}, {1, 1, 0}}}},
        {"GRAY16_LE", kGray, 16, 1, 0, 0, {{{0, 2, 0}}}},
        {"GRAY16_BE", kGray, 16, 1, 0, 0, {{{0, 2, 0}}}, Packing::Words, true},
        {"A420", kYuv, 8, 4, 1, 1, {{{0, 1, 0}, {1, 1, 0}, {2, 1, 0}, {3, 1, 0}}}},
        {"I422_10LE", kYuv, 10, 3, 1, 0, kPlanarWords},
        {"Y444_10LE", kYuv, 10, 3, 0, 0, kPlanarWords},
        {"v210", kYuv, 10, 1, 1, 0, kLikeP010, Packing::V210},
        {"NV12_10LE40", kYuv, 10, 2, 1, 1, kLikeP010, Packing::TenBits},
        tiledNv12("NV12_8L128", {8, 128}, {8, 128}),
        tiledNv12("NV12_4L4", {4, 4}, {4, 4}),
        tiledNv12("NV12_32L32", {32, 32}, {32, 32}),
        tiledNv12("NV12_16L32S", {16, 32}, {16, 16}),
    };
    return formats;
}

} // namespace

PixelFormat describeExternal(const ExternalFormat &format, const RowCodec &codec)
{
    PixelFormat described{
        format.name,         format.model,        format.depth, format.planeCount,
        format.chromaShiftX, format.chromaShiftY, {},           Packing::External};
    described.codec = &codec;
    const int bytes = format.depth > 8 ? 2 : 1;
    const auto channel = [&](int plane, int channels, int index) {
        return Component{plane, channels * bytes, 8 * bytes * (index + 1) - format.depth};
    };
    described.components[0] = channel(0, 4, 1);
    // Subsampled chroma is moved to a second plane, without its repeats.
    for (int chroma = 1; chroma < 3 && format.model != kGray; chroma++)
        described.components[chroma] =
            described.isSubsampled(chroma) ? channel(1, 2, chroma - 1) : channel(0, 4, chroma + 1);
    if (format.hasAlpha)
        described.components[PixelFormat::kAlpha] = channel(0, 4, 0);
    return described;
}

PlaneShape PixelFormat::expandedPlane(int plane, int width, int height) const
{
    // Packed 4:2:2 has its chroma in the luma's plane, so that plane holds whole pairs of pixels.
    PlaneShape shape;
    for (int index = 0; index < 4; index++) {
        if (!has(index) || components[index].plane != plane)
            continue;
        const bool subsampled = isSubsampled(index);
        shape.rowBytes = std::max(shape.rowBytes, (subsampled ? chromaWidth(width) : width) *
                                                      components[index].wordBytes);
        shape.rows = subsampled ? divideUp(height, 1 << chromaShiftY) : height;
    }
    shape.stride = shape.rowBytes;
    return shape;
}

PlaneShape PixelFormat::tightPlane(int plane, int width, int height) const
{
    if (packing == Packing::External)
        return codec->tightPlane(plane, width, height);
    PlaneShape shape = expandedPlane(plane, width, height);
    if (packing == Packing::Tiles) {
        shape.rowBytes = roundUp(shape.rowBytes, tiles[plane].width) * tiles[plane].height;
        shape.rows = divideUp(shape.rows, tiles[plane].height);
    } else if (packing == Packing::V210) {
        shape.rowBytes = divideUp(width, 6) * 16;
    } else if (packing == Packing::TenBits) {
        shape.rowBytes = divideUp(shape.rowBytes / 2 * 10, 8);
    }
    shape.stride = shape.rowBytes;
    return shape;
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
        {"RGB16", kRgb, 6, 1, 0, 0, {{{0, 2, 11}, {0, 2, 5}, {0, 2, 0}}}},
    };
    return formats;
}

const std::vector<const PixelFormat *> &allFormats()
{
    static const auto &formats = *[] {
        auto *all = new std::vector<const PixelFormat *>{&kArgb64};
        for (const auto *table : {&otherFormats(), &yuvFormats(), &rgbFormats()}) {
            for (auto format = table->rbegin(); format != table->rend(); ++format)
                all->insert(all->begin(), &*format);
        }
        return all;
    }();
    return formats;
}

const PixelFormat *findFormat(std::string_view name)
{
    for (const PixelFormat *format : allFormats()) {
        if (name == format->name)
            return format;
    }
    return nullptr;
}

} // namespace clvideo
