// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "image/picture_map.h"

#include <gst/video/video.h>

#include <algorithm>
#include <optional>

namespace clvideo {

// Returns the part of a stored frame that caps of the size of `whole` describe. That is the picture
// if its crop meta has their size, and otherwise all of the frame.
inline Rect capsPictureOf(const Rect &picture, const Rect &whole)
{
    return picture.width == whole.width && picture.height == whole.height ? picture : whole;
}

// How the picture has moved from an input buffer to an output buffer.
struct PictureMove : PictureMap {
    Rect inFrame; // This is the whole stored input.
    Rect outFrame;
    // This is the part of the stored input that its caps describe.
    Rect capsPicture;

    bool onlyScales() const { return !warp && transform == Transform{inFrame, outFrame}; }

    // Returns where a box of the stored input goes, unless it lies outside. A box without width or
    // height marks a point or a line, and stays one.
    std::optional<Rect> box(const Rect &from) const
    {
        Rect moved = intersection(
            toOutput({from.x, from.y, std::max(from.width, 1), std::max(from.height, 1)}),
            outFrame);
        if (moved.empty())
            return std::nullopt;
        const bool transposed = transform.orientation.transposed;
        // A warp may turn a line any way.
        if (warp && (from.width > 0 || from.height > 0))
            return moved;
        if (from.width <= 0)
            (transposed ? moved.height : moved.width) = 0;
        if (from.height <= 0)
            (transposed ? moved.width : moved.height) = 0;
        return moved;
    }
};

} // namespace clvideo
