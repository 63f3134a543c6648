// SPDX-License-Identifier: LGPL-2.1-or-later
#include "caps/video_formats.h"

#include "base/compat.h"
#include "caps/stock_format.h"
#include "caps/video_caps.h"

#include <algorithm>
#include <deque>

namespace clvideo {
namespace {

struct Entry {
    Entry(const GstVideoFormatInfo &info, const GstVideoFormatInfo &unpacked)
        : id(info.format), stock(info, unpacked), reader(findFormat(info.name)), writer(reader)
    {
        if (!reader)
            reader = &stock.pixels();
        if (!writer || writer->packing == Packing::Tiles || writer->packing == Packing::TenBits)
            writer = info.pack_func ? &stock.pixels() : nullptr;
    }

    GstVideoFormat id;
    StockFormat stock;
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
            const GstVideoFormatInfo *unpacked =
                info ? gst_video_format_get_info(info->unpack_format) : nullptr;
            if (unpacked && StockFormat::canRepresent(*info, *unpacked))
                all->emplace_back(*info, *unpacked);
        }
        return all;
    }();
    return table;
}

} // namespace

ColorModel colorModelOf(const GstVideoFormatInfo &format)
{
    if (compat::hasFlag(format, GST_VIDEO_FORMAT_FLAG_RGB))
        return ColorModel::Rgb;
    return compat::hasFlag(format, GST_VIDEO_FORMAT_FLAG_GRAY) ? ColorModel::Gray : ColorModel::Yuv;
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
    if (!compat::hasFlag(format, GST_VIDEO_FORMAT_FLAG_TILED)) {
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
