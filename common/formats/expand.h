// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "image/pixel_format.h"

namespace clvideo::chain {

// A part of an expanded plane. PixelFormat::expandedPlane() gives the whole.
struct PlanePart {
    int plane;
    int firstRow;
    int rows; // In a tiled format, they must lie within one row of tiles.
    int firstByte;
    int endByte;
};

// Packed samples come in groups, so expandRows() may write this many bytes on each side of a part.
constexpr int kExpandMargin = 64;

// Copies a part of a frame to `out`, as rows of words. The packing must not be External. For
// uncached memory, `staging` must have room for a stored row; otherwise it is not used.
void expandRows(const PixelFormat &format, const HostImage &image, const PlanePart &part,
                uint8_t *staging, uint8_t *out, ptrdiff_t pitch);

} // namespace clvideo::chain
