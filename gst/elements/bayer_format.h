// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "core/buffer_format.h"
#include "core/ref.h"
#include "debayer/raw_format.h"

namespace clvideo {

// BayerFormat describes video/x-bayer buffers. It infers the stride, which sources do not pass on.
class BayerFormat final : public BufferFormat {
public:
    // Returns caps for every supported format and size.
    static Ref<GstCaps> allCaps();

    // `stride` is in bytes, or 0 to infer it. Throws std::invalid_argument.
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
