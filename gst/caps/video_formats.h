// SPDX-License-Identifier: LGPL-2.1-or-later
// The video formats of the running GStreamer, as the engine reads and writes them. A format that
// the engine has no code for goes through GStreamer's own row functions.
#pragma once

#include "base/ref.h"
#include "image/pixel_format.h"

#include <gst/video/video.h>

namespace clvideo {

ColorModel colorModelOf(const GstVideoFormatInfo &format);

// Returns null if frames of this format cannot be read, or cannot be written.
const PixelFormat *pixelFormatOf(GstVideoFormat format, Access access);

// These return plain video/x-raw caps with every such format, size and frame rate. The formats are
// in GStreamer's order of preference. `wanted` may narrow them.
Ref<GstCaps> readableCaps(bool (*wanted)(const PixelFormat &) = nullptr);
Ref<GstCaps> writableCaps(bool (*wanted)(const PixelFormat &) = nullptr);

// Returns the name of the format among the choices that loses least of the input, or null. Among
// equals, the first choice wins.
const gchar *leastLossyFormat(const GstVideoFormatInfo &in, const GstCaps *choices);

// Gives a tight plane the stride that a GstVideoInfo or a GstVideoMeta has for it.
void applyStride(const GstVideoFormatInfo &format, int plane, int stride, PlaneShape &shape);

} // namespace clvideo
