// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "image/picture_map.h"

#include <gst/video/video.h>

#include <algorithm>
#include <optional>

namespace clvideo {

// How the picture has moved from an input buffer to an output buffer.
struct PictureMove : PictureMap {
    Rect inFrame; // This is the whole stored input.
    Rect outFrame;
    // This is the part of the stored input that its caps describe. cltemplatematch counts from its
    // corner.
    Rect capsPicture;

    bool onlyScales() const { return !warp && transform == Transform{inFrame, outFrame}; }

    Rect inStoredFrame(const Rect &match) const
    {
        return {match.x + capsPicture.x, match.y + capsPicture.y, match.width, match.height};
    }

    // Returns where a box of the stored input goes, unless it lies outside. A box without width or
    // height marks a point or a line, and stays one.
    std::optional<Rect> box(const Rect &from) const
    {
        Rect moved = toOutput({from.x, from.y, std::max(from.width, 1), std::max(from.height, 1)});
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

// Half the range leaves room to add the picture's corner.
inline int boundedPixels(guint value)
{
    return static_cast<int>(std::min<guint>(value, G_MAXINT / 2));
}

inline Rect boxOf(const GstVideoRegionOfInterestMeta &region)
{
    return {boundedPixels(region.x), boundedPixels(region.y), boundedPixels(region.w),
            boundedPixels(region.h)};
}

// Returns null unless the region is a hit of cltemplatematch.
inline const GstStructure *matchOf(GstVideoRegionOfInterestMeta &region)
{
    return gst_video_region_of_interest_meta_get_param(&region, "match");
}

} // namespace clvideo
