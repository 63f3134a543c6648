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

// The weights are videoconvert's. Each change costs 1, and each loss costs more than all the
// lesser losses together.
int lossOf(const GstVideoFormatInfo &in, const GstVideoFormatInfo &out)
{
    if (in.format == out.format)
        return 0;
    const auto cost = [](guint has, guint gets, int ofLoss) {
        return has == gets ? 0 : 1 + (gets < has ? ofLoss : 0);
    };
    const auto flag = [](const GstVideoFormatInfo &format, guint mask) {
        return format.flags & mask;
    };
    const ColorModel model = colorModelOf(out);
    const int ofModel = model == colorModelOf(in) ? 0 : model == ColorModel::Gray ? 130 : 2;
    // For a palette and for subsampling, more is worse.
    return 1 + ofModel + cost(in.bits, out.bits, 4) +
           cost(flag(in, GST_VIDEO_FORMAT_FLAG_ALPHA), flag(out, GST_VIDEO_FORMAT_FLAG_ALPHA), 8) +
           cost(out.w_sub[1], in.w_sub[1], 16) + cost(out.h_sub[1], in.h_sub[1], 32) +
           cost(flag(out, GST_VIDEO_FORMAT_FLAG_PALETTE), flag(in, GST_VIDEO_FORMAT_FLAG_PALETTE),
                64);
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

Ref<GstCaps> writableCaps(bool (*wanted)(const PixelFormat &))
{
    FormatNames names;
    for (const Entry &entry : entries()) {
        if (entry.writer && (!wanted || wanted(*entry.writer)))
            names.push_back(entry.writer->name);
    }
    return templateCaps("video/x-raw", names);
}

const gchar *leastLossyFormat(const GstVideoFormatInfo &in, const GstCaps *choices)
{
    const GstVideoFormatInfo *best = nullptr;
    const auto consider = [&](const GValue *name) {
        const GstVideoFormatInfo *format =
            gst_video_format_get_info(gst_video_format_from_string(g_value_get_string(name)));
        if (!best || lossOf(in, *format) < lossOf(in, *best))
            best = format;
    };
    for (guint index = 0; index < gst_caps_get_size(choices); index++) {
        const GValue *formats =
            gst_structure_get_value(gst_caps_get_structure(choices, index), "format");
        if (G_VALUE_HOLDS_STRING(formats))
            consider(formats);
        for (guint at = 0; GST_VALUE_HOLDS_LIST(formats) && at < gst_value_list_get_size(formats);
             at++)
            consider(gst_value_list_get_value(formats, at));
    }
    return best ? best->name : nullptr;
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
