// SPDX-License-Identifier: LGPL-2.1-or-later
#include "elements/bayer_format.h"

#include "core/video_caps.h"
#include "core/video_format.h"

#include <string>

namespace clvideo {
namespace {

constexpr int kSmallestFrame = 2;
constexpr int kLargestRowAlignment = 4096;

// Returns the stride in bytes if `size` exactly fits rows aligned to a power of two, or else 0.
int strideFromSize(gsize size, const PlaneShape &tight)
{
    for (int alignment = 1; alignment <= kLargestRowAlignment; alignment *= 2) {
        const int stride = roundUp(tight.rowBytes, alignment);
        if (guint64{size} == static_cast<guint64>(stride) * tight.rows)
            return stride;
    }
    return 0;
}

} // namespace

Ref<GstCaps> BayerFormat::allCaps()
{
    FormatNames names;
    for (const debayer::RawFormat &format : debayer::rawFormats()) {
        for (const std::string pattern : debayer::kPatternNames)
            names.push_back(g_intern_string((pattern + format.suffix).c_str()));
    }
    return templateCaps("video/x-bayer", names, kSmallestFrame);
}

BayerFormat::BayerFormat(const GstCaps *caps, unsigned stride) : stride_(static_cast<int>(stride))
{
    const GstStructure *structure = gst_caps_get_structure(caps, 0);
    const gchar *name = gst_structure_get_string(structure, "format");
    for (size_t index = 0; name && index < debayer::kPatternNames.size(); index++) {
        const std::string_view prefix = debayer::kPatternNames[index];
        if (g_str_has_prefix(name, prefix.data())) {
            pattern_ = static_cast<debayer::Pattern>(index);
            raw_ = debayer::findRawFormat(name + prefix.size());
        }
    }
    if (!raw_ || !gst_structure_get_int(structure, "width", &width_) ||
        !gst_structure_get_int(structure, "height", &height_))
        throw std::invalid_argument("Bayer caps need a format, a width and a height");
}

int BayerFormat::defaultStride(int width) const
{
    return raw_->rowBytes(raw_->packed() ? width : roundUp(width, 4));
}

gsize BayerFormat::size() const
{
    const guint64 size = static_cast<guint64>(std::max(stride_, defaultStride(width_))) * height_;
    return static_cast<gsize>(std::min(size, kFrameByteLimit));
}

BufferLayout BayerFormat::layoutOf(GstBuffer *buffer) const
{
    // Cameras attach a meta with no planes and no stride. A crop still needs the size from that
    // meta.
    const GstVideoMeta *meta = gst_buffer_get_video_meta(buffer);
    BufferLayout layout;
    placePicture(buffer, gst_buffer_get_video_crop_meta(buffer) ? meta : nullptr, width_, height_,
                 layout);

    Geometry &geometry = layout.geometry;
    geometry.planeCount = 1;
    PlaneShape &shape = geometry.planes[0];
    shape = {stride_, raw_->rowBytes(geometry.width), geometry.height};
    if (meta && meta->n_planes > 0) {
        layout.offsets[0] = meta->offset[0];
        if (shape.stride == 0 && std::abs(int64_t{meta->stride[0]}) >= shape.rowBytes)
            shape.stride = meta->stride[0];
    }
    if (shape.stride == 0)
        shape.stride = strideFromSize(gst_buffer_get_size(buffer), shape);
    if (shape.stride == 0) {
        shape.stride = defaultStride(geometry.width);
        layout.minimumSize = static_cast<gsize>(shape.stride) * shape.rows;
    }
    return layout;
}

} // namespace clvideo
