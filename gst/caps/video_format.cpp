// SPDX-License-Identifier: LGPL-2.1-or-later
#include "caps/video_format.h"

#include "base/compat.h"
#include "caps/caps_forms.h"
#include "caps/video_caps.h"
#include "caps/video_formats.h"

#include <string>

namespace clvideo {
namespace {

// This leaves room for any real margin around the largest picture, and is far from overflow.
constexpr guint kMaxStoredDimension = 2 * kMaxDimension;

std::string sizeText(guint width, guint height)
{
    return std::to_string(width) + "x" + std::to_string(height);
}

// Returns whether one more row of a plane would lie in the buffer, and in no other plane.
bool hasRoomForARow(const BufferLayout &layout, int plane, gsize bufferSize)
{
    const Geometry &geometry = layout.geometry;
    const PlaneShape &shape = geometry.planes[plane];
    const guint64 begin = layout.offsets[plane];
    guint64 limit = bufferSize;
    for (int other = 0; other < geometry.planeCount; other++) {
        if (layout.offsets[other] > begin)
            limit = std::min<guint64>(limit, layout.offsets[other]);
    }
    return shape.stride > 0 && begin + shape.span() + shape.stride <= limit;
}

} // namespace

void placePicture(GstBuffer *buffer, const GstVideoMeta *meta, int width, int height,
                  BufferLayout &layout, CropSizes crops)
{
    Geometry &geometry = layout.geometry;
    geometry.picture = {0, 0, width, height};
    geometry.width = width;
    geometry.height = height;

    const auto pictureWidth = static_cast<guint>(width);
    const auto pictureHeight = static_cast<guint>(height);
    const guint storedWidth = meta ? meta->width : pictureWidth;
    const guint storedHeight = meta ? meta->height : pictureHeight;
    if (storedWidth < pictureWidth || storedHeight < pictureHeight ||
        storedWidth > kMaxStoredDimension || storedHeight > kMaxStoredDimension) {
        layout.defect = "its video meta says " + sizeText(storedWidth, storedHeight) +
                        " and its caps say " + sizeText(width, height);
        return;
    }

    const GstVideoCropMeta *crop = gst_buffer_get_video_crop_meta(buffer);
    layout.cropped = crop && (crops == CropSizes::Any ||
                              (crop->width == pictureWidth && crop->height == pictureHeight));
    if (!layout.cropped || crop->width == 0 || crop->height == 0)
        return;
    if (guint64{crop->x} + crop->width > storedWidth ||
        guint64{crop->y} + crop->height > storedHeight) {
        layout.defect =
            "its crop meta reaches outside the stored " + sizeText(storedWidth, storedHeight);
        return;
    }
    geometry.picture = {static_cast<int>(crop->x), static_cast<int>(crop->y),
                        static_cast<int>(crop->width), static_cast<int>(crop->height)};
    geometry.width = static_cast<int>(storedWidth);
    geometry.height = static_cast<int>(storedHeight);
}

VideoFormat::VideoFormat(const GstCaps *caps, CropSizes crops) : crops_(crops)
{
    if (gst_video_info_from_caps(&info_, caps))
        pixels_ = pixelFormatOf(GST_VIDEO_INFO_FORMAT(&info_), Access::Read);
    if (!pixels_)
        throw std::invalid_argument("The caps name no video format that this element knows");
    colorimetry_ = colorimetryOf(caps);
    site_ = chromaSiteOf(caps);
}

VideoType VideoFormat::type(Access access) const
{
    const PixelFormat *format = pixelFormatOf(GST_VIDEO_INFO_FORMAT(&info_), access);
    if (!format)
        throw std::invalid_argument(std::string("GStreamer cannot write ") + pixels_->name);
    return {format, colorimetry_, site_};
}

BufferLayout VideoFormat::layoutOf(GstBuffer *buffer) const
{
    const GstVideoMeta *meta = gst_buffer_get_video_meta(buffer);
    if (meta && meta->n_planes == 0)
        meta = nullptr;
    BufferLayout layout;
    if (meta && meta->format != GST_VIDEO_INFO_FORMAT(&info_) && !compat::isDrm(meta->format)) {
        layout.defect = std::string("its video meta is not of the caps' format, ") +
                        GST_VIDEO_INFO_NAME(&info_);
        return layout;
    }

    Geometry &geometry = layout.geometry;
    placePicture(buffer, meta, info_.width, info_.height, layout, crops_);
    if (compat::holdsOneField(info_)) {
        geometry.height = divideUp(geometry.height, 2);
        geometry.picture.y /= 2;
        geometry.picture.height = divideUp(geometry.picture.height, 2);
    }
    layout.minimumSize = meta ? 0 : info_.size;
    geometry.interlaced = info_.interlace_mode == GST_VIDEO_INTERLACE_MODE_INTERLEAVED ||
                          (info_.interlace_mode == GST_VIDEO_INTERLACE_MODE_MIXED &&
                           GST_BUFFER_FLAG_IS_SET(buffer, GST_VIDEO_BUFFER_FLAG_INTERLACED));
    geometry.bottomFieldFirst =
        geometry.interlaced &&
        GST_VIDEO_INFO_FIELD_ORDER(&info_) != GST_VIDEO_FIELD_ORDER_TOP_FIELD_FIRST &&
        !GST_BUFFER_FLAG_IS_SET(buffer, GST_VIDEO_BUFFER_FLAG_TFF);

    geometry.planeCount = pixels_->planeCount;
    for (int plane = 0; plane < geometry.planeCount; plane++) {
        geometry.planes[plane] = pixels_->tightPlane(plane, geometry.width, geometry.height);
        applyStride(*info_.finfo, plane, meta ? meta->stride[plane] : info_.stride[plane],
                    geometry.planes[plane]);
        layout.offsets[plane] = meta ? meta->offset[plane] : info_.offset[plane];
    }
    return layout;
}

// At heights such as 486, the last row of interlaced 4:2:0 has its chroma one row past half the
// height. GStreamer's converters read that row, so we write it. Its copies and most devices leave
// it out, so we never read it.
BufferLayout VideoFormat::outputLayoutOf(GstBuffer *buffer) const
{
    BufferLayout layout = layoutOf(buffer);
    Geometry &geometry = layout.geometry;
    if (!geometry.interlaced || pixels_->chromaShiftY == 0 || geometry.height % 4 != 2 ||
        pixels_->packing != Packing::Words)
        return layout;
    const int lastChromaPlane = std::max(pixels_->u().plane, pixels_->v().plane);
    const gsize size = gst_buffer_get_size(buffer);
    if (hasRoomForARow(layout, 1, size) && hasRoomForARow(layout, lastChromaPlane, size)) {
        for (int plane = 1; plane <= lastChromaPlane; plane++)
            geometry.planes[plane].rows++;
    }
    return layout;
}

void markProgressive(GstBuffer *buffer)
{
    GST_BUFFER_FLAG_UNSET(buffer, GST_VIDEO_BUFFER_FLAG_INTERLACED | GST_VIDEO_BUFFER_FLAG_TFF |
                                      GST_VIDEO_BUFFER_FLAG_RFF | GST_VIDEO_BUFFER_FLAG_ONEFIELD);
}

void requireUnder2GiB(const BufferFormat &format, const GstCaps *caps)
{
    if (format.size() >= kFrameByteLimit) {
        throw std::invalid_argument("A frame must be under 2 GiB, and these caps need more: " +
                                    textOf(caps));
    }
}

} // namespace clvideo
