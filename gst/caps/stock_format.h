// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "image/row_codec.h"

#include <gst/video/video.h>

namespace clvideo {

// A format that the engine reads and writes through GStreamer's own row functions. `unpacked` is
// the format of those functions' rows.
class StockFormat final : public RowCodec {
public:
    // Any GStreamer may bring new kinds of format, so only those that we understand are taken.
    static bool canRepresent(const GstVideoFormatInfo &format, const GstVideoFormatInfo &unpacked);

    // `format` must outlive this object.
    StockFormat(const GstVideoFormatInfo &format, const GstVideoFormatInfo &unpacked);
    StockFormat(const StockFormat &) = delete;
    StockFormat &operator=(const StockFormat &) = delete;

    const PixelFormat &pixels() const { return pixels_; }

    PlaneShape tightPlane(int plane, int width, int height) const override;
    void unpack(const HostImage &image, int y, void *row) const override;
    void pack(const void *row, int y, const HostImage &image) const override;

private:
    void unpackFloats(const HostImage &image, int y, uint16_t *row) const;
    void packFloats(const uint16_t *row, int y, const HostImage &image) const;

    const GstVideoFormatInfo &format_;
    const bool rowsHoldFloats_;
    const PixelFormat pixels_;
};

bool isPalette(const GstVideoFormatInfo &format, int plane);

} // namespace clvideo
