// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "image/image.h"

#include <gst/gst.h>

#include <stdexcept>

namespace clvideo {

// A buffer does not hold the frame that its caps promise. The text is meant for the user.
class BadBuffer : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

struct BufferLayout {
    Geometry geometry;
    std::array<gsize, kMaxPlanes> offsets{}; // Of each plane's first row in the buffer.
    gsize minimumSize = 0;                   // Beyond what the planes themselves need.
    bool cropped = false;                    // Whether geometry.picture is the crop meta's.
};

// How the buffers under some caps hold their frames.
class BufferFormat {
public:
    virtual ~BufferFormat() = default;

    // Of a buffer in the default layout.
    virtual gsize size() const = 0;

    // What the buffer says of itself, unchecked against its size. Throws BadBuffer.
    virtual BufferLayout layoutOf(GstBuffer *buffer) const = 0;
};

} // namespace clvideo
