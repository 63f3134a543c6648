// SPDX-License-Identifier: LGPL-2.1-or-later
#include "core/video_formats.h"

#include "core/compat.h"
#include "core/video_caps.h"
#include "image/row_codec.h"

#include <algorithm>
#include <cstring>
#include <deque>

namespace clvideo {
namespace {

constexpr int kPalettePlane = 1;
constexpr PlaneShape kPaletteShape = {4, 4, 256};

bool isPalette(const GstVideoFormatInfo &format, int plane)
{
    return GST_VIDEO_FORMAT_INFO_HAS_PALETTE(&format) && plane == kPalettePlane;
}

// Reads and writes rows with the functions of a GstVideoFormatInfo.
class StockCodec final : public RowCodec {
public:
    explicit StockCodec(const GstVideoFormatInfo &format) : format_(format) {}

    PlaneShape tightPlane(int plane, int width, int height) const override
    {
        if (isPalette(format_, plane))
            return kPaletteShape;
        if (GST_VIDEO_FORMAT_INFO_IS_TILED(&format_)) {
            const int bytes = GST_VIDEO_TILE_X_TILES(defaultStride(plane, width, 1)) *
                              compat::tileOf(format_, plane).bytes;
            return {bytes, bytes, GST_VIDEO_TILE_Y_TILES(defaultStride(plane, 1, height))};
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
            shape.rowBytes = defaultStride(plane, width, 1);
        shape.stride = shape.rowBytes;
        return shape;
    }

    // Several of GStreamer's functions give wrong pixels unless they start at x = 0.
    void unpack(const HostImage &image, int y, void *row) const override
    {
        Planes planes = planesOf(image);
        format_.unpack_func(&format_, GST_VIDEO_PACK_FLAG_NONE, row, planes.data.data(),
                            planes.strides.data(), 0, y, widthOf(image));
        // GStreamer leaves an alpha of two bits at three quarters at most, where it means opaque.
        if (GST_VIDEO_FORMAT_INFO_HAS_ALPHA(&format_) && format_.depth[GST_VIDEO_COMP_A] == 2) {
            auto *pixel = static_cast<uint16_t *>(row);
            for (int x = 0; x < image.width; x++, pixel += 4)
                *pixel = static_cast<uint16_t>((*pixel >> 14) * 0x5555);
        }
    }

    void pack(const void *row, int y, const HostImage &image) const override
    {
        Planes planes = planesOf(image);
        format_.pack_func(&format_, GST_VIDEO_PACK_FLAG_NONE, const_cast<void *>(row), 0,
                          planes.data.data(), planes.strides.data(), GST_VIDEO_CHROMA_SITE_UNKNOWN,
                          y, widthOf(image));
        if (y == 0 && GST_VIDEO_FORMAT_INFO_HAS_PALETTE(&format_)) {
            gsize size = 0;
            const void *palette = gst_video_format_get_palette(format_.format, &size);
            std::memcpy(planes.data[kPalettePlane], palette, size);
        }
    }

private:
    struct Planes {
        std::array<gpointer, GST_VIDEO_MAX_PLANES> data{};
        std::array<gint, GST_VIDEO_MAX_PLANES> strides{};
    };

    // The functions for MediaTek's 10-bit formats leave out a tile that is not whole.
    int widthOf(const HostImage &image) const
    {
        constexpr int kMediaTekTileWidth = 16;
        return g_str_has_prefix(format_.name, "MT2110") ? roundUp(image.width, kMediaTekTileWidth)
                                                        : image.width;
    }

    int defaultStride(int plane, int width, int height) const
    {
        GstVideoInfo info;
        gst_video_info_set_format(&info, format_.format, width, height);
        return info.stride[plane];
    }

    Planes planesOf(const HostImage &image) const
    {
        Planes planes;
        for (int plane = 0; plane < image.planeCount; plane++) {
            const PlaneShape &shape = image.planes[plane];
            planes.data[plane] = image.row(plane, 0);
            planes.strides[plane] = shape.stride;
            if (GST_VIDEO_FORMAT_INFO_IS_TILED(&format_)) {
                const int across = shape.stride / compat::tileOf(format_, plane).bytes;
                planes.strides[plane] = GST_VIDEO_TILE_MAKE_STRIDE(across, shape.rows);
            }
        }
        return planes;
    }

    const GstVideoFormatInfo &format_;
};

ExternalFormat externalFormatOf(const GstVideoFormatInfo &format)
{
    const bool deep = gst_video_format_get_info(format.unpack_format)->bits > 8;
    const guint deepest = *std::max_element(format.depth, format.depth + format.n_components);
    const bool yuv = GST_VIDEO_FORMAT_INFO_IS_YUV(&format);
    return {format.name,
            colorModelOf(format),
            deep ? static_cast<int>(deepest) : 8,
            static_cast<int>(format.n_planes),
            yuv ? static_cast<int>(format.w_sub[1]) : 0,
            yuv ? static_cast<int>(format.h_sub[1]) : 0,
            GST_VIDEO_FORMAT_INFO_HAS_ALPHA(&format)};
}

struct Entry {
    explicit Entry(const GstVideoFormatInfo &info)
        : id(info.format), codec(info), external(describeExternal(externalFormatOf(info), codec)),
          reader(findFormat(info.name)), writer(reader)
    {
        if (!reader)
            reader = &external;
        if (!writer || writer->packing == Packing::Tiles || writer->packing == Packing::TenBits)
            writer = info.pack_func ? &external : nullptr;
    }

    GstVideoFormat id;
    StockCodec codec;
    PixelFormat external;
    const PixelFormat *reader;
    const PixelFormat *writer;
};

const std::deque<Entry> &entries()
{
    // The table is never destroyed, because streams may still run during exit.
    static const auto &table = *[] {
        auto *all = new std::deque<Entry>;
        for (const GstVideoFormat id : compat::rawFormats()) {
            const GstVideoFormatInfo *info = gst_video_format_get_info(id);
            if (info && info->unpack_func)
                all->emplace_back(*info);
        }
        return all;
    }();
    return table;
}

} // namespace

ColorModel colorModelOf(const GstVideoFormatInfo &format)
{
    if (GST_VIDEO_FORMAT_INFO_IS_RGB(&format))
        return ColorModel::Rgb;
    return GST_VIDEO_FORMAT_INFO_IS_GRAY(&format) ? ColorModel::Gray : ColorModel::Yuv;
}

const PixelFormat *pixelFormatOf(GstVideoFormat format, Access access)
{
    for (const Entry &entry : entries()) {
        if (entry.id == format)
            return access == Access::Read ? entry.reader : entry.writer;
    }
    return nullptr;
}

Ref<GstCaps> readableCaps(bool (*wanted)(const PixelFormat &))
{
    // Upstream prefers the first structure, so the formats with SIMD code and kernels are there.
    FormatNames own;
    FormatNames external;
    for (const Entry &entry : entries()) {
        if (!wanted || wanted(*entry.reader))
            (entry.reader->codec ? external : own).push_back(entry.reader->name);
    }
    Ref<GstCaps> caps = templateCaps("video/x-raw", own);
    gst_caps_append(caps.get(), templateCaps("video/x-raw", external).release());
    return caps;
}

Ref<GstCaps> writableCaps()
{
    FormatNames names;
    for (const Entry &entry : entries()) {
        if (entry.writer)
            names.push_back(entry.writer->name);
    }
    return templateCaps("video/x-raw", names);
}

void applyStride(const GstVideoFormatInfo &format, int plane, int stride, PlaneShape &shape)
{
    if (isPalette(format, plane))
        return;
    if (!GST_VIDEO_FORMAT_INFO_IS_TILED(&format)) {
        shape.stride = stride;
        return;
    }
    // GStreamer puts the counts of tiles into the stride. DRM gives the bytes in a row of pixels.
    const compat::Tile tile = compat::tileOf(format, plane);
    const int down = GST_VIDEO_TILE_Y_TILES(stride);
    shape.stride = GST_VIDEO_TILE_X_TILES(stride) * (down == 0 ? tile.height : tile.bytes);
    // In this order, a tile's place depends on the counts, and may be anywhere in its two rows.
    if (format.tile_mode == GST_VIDEO_TILE_MODE_ZFLIPZ_2X2) {
        shape.rows = std::max(shape.rows, down);
        shape.rowBytes = std::max(shape.rowBytes, shape.stride);
    }
}

} // namespace clvideo
