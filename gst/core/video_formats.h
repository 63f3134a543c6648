// SPDX-License-Identifier: LGPL-2.1-or-later
// The video formats of the running GStreamer, as the engine reads and writes them. A format that
// the engine has no code for goes through GStreamer's own row functions.
#pragma once

#include "core/ref.h"
#include "image/pixel_format.h"

#include <gst/video/video.h>

namespace clvideo {

// Returns null if frames of this format cannot be read, or cannot be written.
const PixelFormat *pixelFormatOf(GstVideoFormat format, Access access);

// Returns the formats that can be read, in GStreamer's order of preference.
std::vector<const PixelFormat *> readableFormats();

// These return plain video/x-raw caps with every such format, size and frame rate.
Ref<GstCaps> readableCaps();
Ref<GstCaps> writableCaps();

// Returns the bytes from one row of a plane to the next. For a tiled format, a row is a row of
// tiles. `stride` is from a GstVideoInfo or a GstVideoMeta, and `isPitch` says that it counts the
// bytes in a row of pixels, as DRM does.
int rowStride(const GstVideoFormatInfo &format, int plane, int stride, bool isPitch);

} // namespace clvideo
