// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "core/buffer_format.h"
#include "image/channels.h"

#include <gst/video/video.h>

namespace clvideo {

// Sets the stored size and the picture rectangle in `layout`. `width` and `height` come from the
// caps, in pixels. With crop meta, they are the picture's size, and `meta` gives the stored size.
// `meta` may be null. An invalid size or crop is recorded as the layout's defect.
void placePicture(GstBuffer *buffer, const GstVideoMeta *meta, int width, int height,
                  BufferLayout &layout);

// VideoFormat describes video/x-raw buffers in any format of image/pixel_format.h.
class VideoFormat final : public BufferFormat {
public:
    // Throws std::invalid_argument if the caps are not supported.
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
