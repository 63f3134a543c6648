// SPDX-License-Identifier: LGPL-2.1-or-later
#include "caps/stock_format.h"

#include "base/compat.h"
#include "caps/video_formats.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace clvideo {
namespace {

constexpr int kChannels = 4;
constexpr int kPalettePlane = 1;
constexpr PlaneShape kPaletteShape = {4, 4, 256};

// Floats take twice the room of the engine's row, so they pass through the stack in runs.
constexpr int kFloatRun = 256;
using FloatRun = std::array<float, size_t{kChannels} * kFloatRun>;

struct Planes {
    Planes(const GstVideoFormatInfo &format, const HostImage &image)
    {
        for (int plane = 0; plane < image.planeCount; plane++) {
            const PlaneShape &shape = image.planes[plane];
            data[plane] = image.row(plane, 0);
            strides[plane] = shape.stride;
            if (compat::hasFlag(format, GST_VIDEO_FORMAT_FLAG_TILED)) {
                const int across = shape.stride / compat::tileOf(format, plane).bytes;
                strides[plane] = GST_VIDEO_TILE_MAKE_STRIDE(across, shape.rows);
            }
        }
    }

    // The planes start at pixel x. The format must not be subsampled.
    Planes(const GstVideoFormatInfo &format, const HostImage &image, ptrdiff_t x)
        : Planes(format, image)
    {
        for (guint index = 0; index < format.n_components; index++) {
            const auto plane = static_cast<int>(format.plane[index]);
            data[plane] = image.row(plane, 0) + x * format.pixel_stride[index];
        }
    }

    std::array<gpointer, GST_VIDEO_MAX_PLANES> data{};
    std::array<gint, GST_VIDEO_MAX_PLANES> strides{};
};

bool hasPlainPixels(const GstVideoFormatInfo &format)
{
    return !compat::hasFlag(format, GST_VIDEO_FORMAT_FLAG_COMPLEX | GST_VIDEO_FORMAT_FLAG_TILED) &&
           format.w_sub[1] + format.h_sub[1] == 0;
}

// A sample lies in the high bits of its word, so it may always be read as having 16.
int depthOf(const GstVideoFormatInfo &format, const GstVideoFormatInfo &unpacked)
{
    const guint deepest = *std::max_element(format.depth, format.depth + format.n_components);
    if (unpacked.bits == 8)
        return 8;
    return deepest > 8 && deepest < 15 ? static_cast<int>(deepest) : 16;
}

ExternalFormat externalFormatOf(const GstVideoFormatInfo &format,
                                const GstVideoFormatInfo &unpacked)
{
    const bool yuv = compat::hasFlag(format, GST_VIDEO_FORMAT_FLAG_YUV);
    return {format.name,
            colorModelOf(format),
            depthOf(format, unpacked),
            static_cast<int>(format.n_planes),
            yuv ? static_cast<int>(format.w_sub[1]) : 0,
            yuv ? static_cast<int>(format.h_sub[1]) : 0,
            compat::hasFlag(format, GST_VIDEO_FORMAT_FLAG_ALPHA)};
}

// The functions for MediaTek's 10-bit formats leave out a tile that is not whole.
int widthOf(const GstVideoFormatInfo &format, const HostImage &image)
{
    constexpr int kMediaTekTileWidth = 16;
    return g_str_has_prefix(format.name, "MT2110") ? roundUp(image.width, kMediaTekTileWidth)
                                                   : image.width;
}

int defaultStride(const GstVideoFormatInfo &format, int plane, int width, int height)
{
    GstVideoInfo info;
    gst_video_info_set_format(&info, format.format, width, height);
    return info.stride[plane];
}

// A value that is not a number becomes 0.
uint16_t toWord(float value)
{
    return static_cast<uint16_t>(std::lrint(value > 0 ? std::min(value, 1.0F) * UINT16_MAX : 0));
}

float toFloat(uint16_t word)
{
    return static_cast<float>(word) / UINT16_MAX;
}

} // namespace

bool isPalette(const GstVideoFormatInfo &format, int plane)
{
    return compat::hasFlag(format, GST_VIDEO_FORMAT_FLAG_PALETTE) && plane == kPalettePlane;
}

bool StockFormat::canRepresent(const GstVideoFormatInfo &format, const GstVideoFormatInfo &unpacked)
{
    constexpr guint kModels =
        GST_VIDEO_FORMAT_FLAG_RGB | GST_VIDEO_FORMAT_FLAG_YUV | GST_VIDEO_FORMAT_FLAG_GRAY;
    if (!format.unpack_func || !compat::hasFlag(format, kModels) || unpacked.n_planes != 1 ||
        unpacked.n_components != kChannels || unpacked.poffset[GST_VIDEO_COMP_A] != 0)
        return false;
    if (!compat::holdsFloats(unpacked))
        return unpacked.bits == 8 || unpacked.bits == 16;
    // GStreamer has not said where the neutral chroma of floats would lie.
    return unpacked.bits == 32 && hasPlainPixels(format) &&
           !compat::hasFlag(format, GST_VIDEO_FORMAT_FLAG_YUV);
}

StockFormat::StockFormat(const GstVideoFormatInfo &format, const GstVideoFormatInfo &unpacked)
    : format_(format), rowsHoldFloats_(compat::holdsFloats(unpacked)),
      pixels_(describeExternal(externalFormatOf(format, unpacked), *this))
{
}

PlaneShape StockFormat::tightPlane(int plane, int width, int height) const
{
    if (isPalette(format_, plane))
        return kPaletteShape;
    if (compat::hasFlag(format_, GST_VIDEO_FORMAT_FLAG_TILED)) {
        const int bytes = GST_VIDEO_TILE_X_TILES(defaultStride(format_, plane, width, 1)) *
                          compat::tileOf(format_, plane).bytes;
        return {bytes, bytes, GST_VIDEO_TILE_Y_TILES(defaultStride(format_, plane, 1, height))};
    }

    PlaneShape shape;
    for (guint index = 0; index < format_.n_components; index++) {
        if (static_cast<int>(format_.plane[index]) != plane)
            continue;
        const int samples = GST_VIDEO_FORMAT_INFO_SCALE_WIDTH(&format_, index, width);
        shape.rowBytes = std::max(shape.rowBytes, samples * format_.pixel_stride[index]);
        shape.rows = GST_VIDEO_FORMAT_INFO_SCALE_HEIGHT(&format_, index, height);
    }
    // Where samples share bytes, only GStreamer knows how many a row needs.
    if (shape.rowBytes == 0)
        shape.rowBytes = defaultStride(format_, plane, width, 1);
    shape.stride = shape.rowBytes;
    return shape;
}

// Several of GStreamer's functions give wrong pixels unless they start at x = 0.
void StockFormat::unpack(const HostImage &image, int y, void *row) const
{
    if (rowsHoldFloats_) {
        unpackFloats(image, y, static_cast<uint16_t *>(row));
        return;
    }
    Planes planes(format_, image);
    format_.unpack_func(&format_, GST_VIDEO_PACK_FLAG_NONE, row, planes.data.data(),
                        planes.strides.data(), 0, y, widthOf(format_, image));
    // GStreamer leaves an alpha of two bits at three quarters at most, where it means opaque.
    if (compat::hasFlag(format_, GST_VIDEO_FORMAT_FLAG_ALPHA) &&
        format_.depth[GST_VIDEO_COMP_A] == 2) {
        auto *pixel = static_cast<uint16_t *>(row);
        for (int x = 0; x < image.width; x++, pixel += kChannels)
            *pixel = static_cast<uint16_t>((*pixel >> 14) * 0x5555);
    }
}

void StockFormat::pack(const void *row, int y, const HostImage &image) const
{
    if (rowsHoldFloats_) {
        packFloats(static_cast<const uint16_t *>(row), y, image);
        return;
    }
    Planes planes(format_, image);
    format_.pack_func(&format_, GST_VIDEO_PACK_FLAG_NONE, const_cast<void *>(row), 0,
                      planes.data.data(), planes.strides.data(), GST_VIDEO_CHROMA_SITE_UNKNOWN, y,
                      widthOf(format_, image));
    if (y == 0 && compat::hasFlag(format_, GST_VIDEO_FORMAT_FLAG_PALETTE)) {
        gsize size = 0;
        const void *palette = gst_video_format_get_palette(format_.format, &size);
        std::memcpy(planes.data[kPalettePlane], palette, size);
    }
}

void StockFormat::unpackFloats(const HostImage &image, int y, uint16_t *row) const
{
    FloatRun floats{};
    for (int x = 0; x < image.width; x += kFloatRun) {
        const int count = std::min(image.width - x, kFloatRun);
        Planes planes(format_, image, x);
        format_.unpack_func(&format_, GST_VIDEO_PACK_FLAG_NONE, floats.data(), planes.data.data(),
                            planes.strides.data(), 0, y, count);
        row = std::transform(floats.data(), floats.data() + ptrdiff_t{kChannels} * count, row,
                             toWord);
    }
}

void StockFormat::packFloats(const uint16_t *row, int y, const HostImage &image) const
{
    FloatRun floats{};
    for (int x = 0; x < image.width; x += kFloatRun) {
        const int count = std::min(image.width - x, kFloatRun);
        const uint16_t *words = row + ptrdiff_t{kChannels} * x;
        std::transform(words, words + ptrdiff_t{kChannels} * count, floats.data(), toFloat);
        Planes planes(format_, image, x);
        format_.pack_func(&format_, GST_VIDEO_PACK_FLAG_NONE, floats.data(), 0, planes.data.data(),
                          planes.strides.data(), GST_VIDEO_CHROMA_SITE_UNKNOWN, y, count);
    }
}

} // namespace clvideo
