// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "core/buffer_format.h"
#include "image/channels.h"

#include <gst/video/video.h>

namespace clvideo {

// Sets the layout's stored size and picture, for caps of this size. With crop meta the caps give
// the picture, and `meta`, which may be null, the stored frame. Throws BadBuffer.
void placePicture(GstBuffer *buffer, const GstVideoMeta *meta, int width, int height,
                  BufferLayout &layout);

// Buffers of video/x-raw, in a format that image/format.h knows.
class VideoFormat final : public BufferFormat {
public:
    // Throws std::invalid_argument.
    explicit VideoFormat(const GstCaps *caps);

    const GstVideoInfo &info() const { return info_; }
    // One of these is null.
    const YuvFormat *yuv() const { return yuv_; }
    const RgbFormat *rgb() const { return rgb_; }
    Channels channels() const { return yuv_ ? Channels::of(*yuv_) : Channels::of(*rgb_); }

    gsize size() const override { return info_.size; }
    BufferLayout layoutOf(GstBuffer *buffer) const override;

private:
    GstVideoInfo info_{};
    const YuvFormat *yuv_ = nullptr;
    const RgbFormat *rgb_ = nullptr;
};

} // namespace clvideo
