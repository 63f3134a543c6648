// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "chain/request.h"
#include "image/channels.h"
#include "memory/buffer_format.h"

#include <gst/video/video.h>

namespace clvideo {

// Which crop metas an element applies. Only an element that scales can apply them all.
enum class CropSizes { OfTheCaps, Any };

// Sets the stored size and the picture rectangle in `layout`. `width` and `height` come from the
// caps, in pixels. With crop meta, they are the picture's size, and `meta` gives the stored size.
// `meta` may be null. An invalid size or crop is recorded as the layout's defect.
void placePicture(GstBuffer *buffer, const GstVideoMeta *meta, int width, int height,
                  BufferLayout &layout, CropSizes crops = CropSizes::OfTheCaps);

// VideoFormat describes video/x-raw buffers in any format of caps/video_formats.h.
class VideoFormat final : public BufferFormat {
public:
    // Throws std::invalid_argument if the caps are not supported.
    explicit VideoFormat(const GstCaps *caps, CropSizes crops = CropSizes::OfTheCaps);

    const GstVideoInfo &info() const { return info_; }
    const PixelFormat &pixels() const { return *pixels_; }
    // Returns what the samples mean, and how the engine reads or writes them.
    VideoType type(Access access) const;
    Channels channels() const { return Channels::of(*pixels_); }

    gsize size() const override { return info_.size; }
    BufferLayout layoutOf(GstBuffer *buffer) const override;
    BufferLayout outputLayoutOf(GstBuffer *buffer) const override;

private:
    GstVideoInfo info_{};
    const PixelFormat *pixels_ = nullptr;
    Colorimetry colorimetry_;
    ChromaSite site_;
    CropSizes crops_;
};

// Takes off the flags that describe fields.
void markProgressive(GstBuffer *buffer);

// Throws std::invalid_argument, with the caps, if their frames are too large.
void requireUnder2GiB(const BufferFormat &format, const GstCaps *caps);

} // namespace clvideo
