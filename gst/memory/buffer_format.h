// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "image/image.h"

#include <gst/gst.h>

#include <stdexcept>
#include <string>

namespace clvideo {

struct BufferLayout {
    Geometry geometry;
    std::array<gsize, kMaxPlanes> offsets{}; // Each plane's first row starts at this byte.
    gsize minimumSize = 0; // The buffer needs this many bytes, even if its planes need fewer.
    bool cropped = false;  // This is true if geometry.picture comes from crop meta.
    // If the buffer's metas are impossible, this tells the user why, and the rest is not valid.
    std::string defect;
};

// How the buffers under some caps hold their frames.
class BufferFormat {
public:
    virtual ~BufferFormat() = default;

    // Returns the bytes in a buffer with the default layout.
    virtual gsize size() const = 0;

    // Returns what the buffer's metas say. That is not checked against the buffer's size.
    virtual BufferLayout layoutOf(GstBuffer *buffer) const = 0;
    // Returns the same for a buffer that is to be filled.
    virtual BufferLayout outputLayoutOf(GstBuffer *buffer) const { return layoutOf(buffer); }
};

// Describes buffers whose planes follow each other without padding, whatever their metas say.
class TightFormat final : public BufferFormat {
public:
    explicit TightFormat(const Geometry &geometry)
    {
        layout_.geometry = geometry;
        for (int plane = 0; plane < geometry.planeCount; plane++) {
            layout_.offsets[plane] = layout_.minimumSize;
            layout_.minimumSize += static_cast<gsize>(geometry.planes[plane].span());
        }
    }

    gsize size() const override { return layout_.minimumSize; }
    BufferLayout layoutOf(GstBuffer * /*buffer*/) const override { return layout_; }

private:
    BufferLayout layout_;
};

} // namespace clvideo
