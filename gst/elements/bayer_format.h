// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "core/buffer_format.h"
#include "core/ref.h"
#include "debayer/raw_format.h"

namespace clvideo {

// Buffers of video/x-bayer. Sources drop the real stride, so it has to be worked out.
class BayerFormat final : public BufferFormat {
public:
    // Every format and size that it knows.
    static Ref<GstCaps> allCaps();

    // `stride` is 0 for automatic. Throws std::invalid_argument.
    BayerFormat(const GstCaps *caps, unsigned stride);

    const debayer::RawFormat &raw() const { return *raw_; }
    debayer::Pattern pattern() const { return pattern_; }

    gsize size() const override;
    BufferLayout layoutOf(GstBuffer *buffer) const override;

private:
    int defaultStride(int width) const;

    const debayer::RawFormat *raw_ = nullptr;
    debayer::Pattern pattern_{};
    int width_ = 0;
    int height_ = 0;
    int stride_;
};

} // namespace clvideo
