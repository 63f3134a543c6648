// SPDX-License-Identifier: LGPL-2.1-or-later
#include "elements/cldebayer/bayer_format.h"

#include "caps/video_caps.h"
#include "caps/video_format.h"
#include "image/transform.h"

#include <algorithm>
#include <string>

namespace clvideo {
namespace {

constexpr int kSmallestFrame = 2;

} // namespace

Rect RawOptions::cropped(const Rect &picture) const
{
    if (!crop)
        return picture;
    const Rect inside = intersection(*crop, {0, 0, picture.width, picture.height});
    return {picture.x + inside.x, picture.y + inside.y, inside.width, inside.height};
}

Rect RawOptions::outputFor(int width, int height) const
{
    const Rect frame{0, 0, width, height};
    const Rect part = cropMisses(frame) ? frame : cropped(frame);
    return {0, 0, part.width / binning, part.height / binning};
}

Ref<GstCaps> BayerFormat::bayerCaps()
{
    FormatNames names;
    for (const debayer::RawFormat &format : debayer::rawFormats()) {
        for (const std::string pattern : debayer::kPatternNames)
            names.push_back(g_intern_string((pattern + format.suffix).c_str()));
    }
    return templateCaps("video/x-bayer", names, kSmallestFrame);
}

Ref<GstCaps> BayerFormat::greyCaps()
{
    FormatNames names;
    for (const auto &format : debayer::kGreyFormats)
        names.push_back(format.first);
    return templateCaps("video/x-raw", names, kSmallestFrame);
}

BayerFormat::BayerFormat(const GstCaps *caps, const RawOptions &options) : options_(options)
{
    const GstStructure *structure = gst_caps_get_structure(caps, 0);
    const gchar *name = gst_structure_get_string(structure, "format");
    const auto label = debayer::parseFormatName(name ? name : "");
    if (!label || !gst_structure_get_int(structure, "width", &width_) ||
        !gst_structure_get_int(structure, "height", &height_))
        throw std::invalid_argument("Raw caps need a format, a width and a height");
    label_ = *label;
    raw_ = options.packing ? options.packing : label_.raw;
}

int BayerFormat::defaultStride(const debayer::RawFormat &raw, int width) const
{
    if (raw.packed())
        return raw.rowBytes(width);
    return label_.mono ? roundUp(raw.rowBytes(width), 4) : raw.rowBytes(roundUp(width, 4));
}

// A video pool refuses buffers that are smaller than its caps say.
gsize BayerFormat::size() const
{
    const int stride = std::max({static_cast<int>(options_.stride), defaultStride(*raw_, width_),
                                 label_.mono ? defaultStride(*label_.raw, width_) : 0});
    return static_cast<gsize>(std::min(static_cast<guint64>(stride) * height_, kFrameByteLimit));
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
    geometry.picture = options_.cropped(geometry.picture);
    geometry.planeCount = 1;
    PlaneShape &shape = geometry.planes[0];
    shape = {static_cast<int>(options_.stride), raw_->rowBytes(geometry.width), geometry.height};
    if (meta && meta->n_planes > 0) {
        layout.offsets[0] = meta->offset[0];
        if (shape.stride == 0 && std::abs(int64_t{meta->stride[0]}) >= shape.rowBytes)
            shape.stride = meta->stride[0];
    }
    const gsize size = gst_buffer_get_size(buffer);
    if (shape.stride == 0)
        shape.stride = debayer::strideFromSize(size, shape);
    if (shape.stride == 0) {
        shape.stride = defaultStride(*raw_, geometry.width);
        layout.minimumSize = static_cast<gsize>(shape.stride) * shape.rows;
    }
    const guint64 unpadded = guint64{1} * shape.rowBytes * shape.rows;
    if (size < unpadded && layout.defect.empty()) {
        if (const std::string hint = packingHint(size, geometry); !hint.empty()) {
            layout.defect = "it has " + std::to_string(size) + " bytes, and a whole frame needs " +
                            std::to_string(std::max<guint64>(layout.minimumSize, unpadded)) + ". " +
                            hint;
        }
    }
    return layout;
}

std::string BayerFormat::surplusWarning(GstBuffer *buffer) const
{
    // A layout has a minimum size only if nothing has told its stride.
    const BufferLayout layout = layoutOf(buffer);
    const gsize size = gst_buffer_get_size(buffer);
    if (layout.minimumSize == 0 || size <= layout.minimumSize)
        return {};
    const std::string hint = packingHint(size, layout.geometry);
    if (hint.empty())
        return {};
    return "A buffer has " + std::to_string(size) + " bytes, and a frame needs only " +
           std::to_string(layout.minimumSize) + ". " + hint;
}

std::string BayerFormat::packingHint(gsize size, const Geometry &geometry) const
{
    std::string choices;
    for (const debayer::RawFormat &format : debayer::rawFormats()) {
        const PlaneShape tight{0, format.rowBytes(geometry.width), geometry.height};
        if (format.packed() && debayer::strideFromSize(size, tight) != 0)
            choices += std::string(choices.empty() ? "" : " or ") + "packing=" + format.suffix;
    }
    return choices.empty() ? "" : "The buffer has the size of a packed frame, so try " + choices;
}

} // namespace clvideo
