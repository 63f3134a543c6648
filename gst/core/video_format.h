// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "core/buffer_format.h"
#include "image/channels.h"

#include <gst/video/video.h>

namespace clvideo {

// Sets the layout's stored size and picture, for caps of this size. With crop meta, the caps give
// the picture's size, and `meta` gives the stored frame's. It may be null. This may set a defect.
void placePicture(GstBuffer *buffer, const GstVideoMeta *meta, int width, int height,
                  BufferLayout &layout);

// Buffers of video/x-raw, in a format that image/pixel_format.h knows.
class VideoFormat final : public BufferFormat {
public:
    // Throws std::invalid_argument.
    explicit VideoFormat(const GstCaps *caps);

    const GstVideoInfo &info() const { return info_; }
    const PixelFormat &pixels() const { return *pixels_; }
    Channels channels() const { return Channels::of(*pixels_); }

    gsize size() const override { return info_.size; }
    BufferLayout layoutOf(GstBuffer *buffer) const override;

private:
    GstVideoInfo info_{};
    const PixelFormat *pixels_ = nullptr;
};

} // namespace clvideo
