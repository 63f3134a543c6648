// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "base/ref.h"
#include "debayer/raw_format.h"
#include "memory/buffer_format.h"

namespace clvideo {

// The properties of cldebayer that say where a frame's samples are.
struct RawOptions {
    const debayer::RawFormat *packing = nullptr; // This overrules the caps.
    unsigned stride = 0;                         // This is in bytes, or 0 to infer it.
    std::optional<Rect> crop;
    int binning = 1;

    // Returns the part of a picture that is inside the crop, which may be empty.
    Rect cropped(const Rect &picture) const;
    bool cropMisses(const Rect &picture) const { return crop && cropped(picture).empty(); }
    // Returns whether the crop misses the frame, or less than one square of the binning is left.
    bool leavesNothingOf(const Rect &frame) const
    {
        return cropMisses(frame) || outputFor(frame.width, frame.height).empty();
    }
    bool keepsSize() const { return !crop && binning == 1; }
    // Returns the picture's size after the crop and the binning. A crop that misses is left out.
    Rect outputFor(int width, int height) const;
};

// BayerFormat describes a sensor's buffers, under video/x-bayer or grey caps. It infers the stride,
// which sources do not pass on.
class BayerFormat final : public BufferFormat {
public:
    // These return caps for every supported format and size.
    static Ref<GstCaps> bayerCaps();
    static Ref<GstCaps> greyCaps();

    // Throws std::invalid_argument.
    BayerFormat(const GstCaps *caps, const RawOptions &options);

    const debayer::RawFormat &raw() const { return *raw_; }
    const debayer::NamedFormat &label() const { return label_; }
    Rect whole() const { return {0, 0, width_, height_}; }

    gsize size() const override;
    BufferLayout layoutOf(GstBuffer *buffer) const override;

    // Returns a warning if the buffer is too long for a frame, and has the size of a packed one.
    std::string surplusWarning(GstBuffer *buffer) const;

private:
    // Returns a sentence that names each packing whose frame has this size, if there is one.
    std::string packingHint(gsize size, const Geometry &geometry) const;
    int defaultStride(const debayer::RawFormat &raw, int width) const;

    RawOptions options_;
    debayer::NamedFormat label_{};
    const debayer::RawFormat *raw_ = nullptr;
    int width_ = 0;
    int height_ = 0;
};

} // namespace clvideo
