// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "image/warp.h"

namespace clvideo {

// The one map from the output's points to those of the stored input. The pixels, the metas and
// navigation events all follow it.
struct PictureMap {
    PictureMap() = default;
    explicit PictureMap(const Transform &plain) : transform(plain) {}
    PictureMap(const Framing &framing, const Rect &inPicture, int outWidth, int outHeight);

    // This goes on beyond the picture's edges, wherever the warp does.
    std::optional<Point> toInput(Point output) const;
    // Returns nothing if the output has the background at this point.
    std::optional<Point> sourceOf(Point output) const;
    // Returns toInput() as a matrix, if it is affine. Its results count from the picture's corner.
    std::optional<AffineMap> affine() const;
    // Returns the upright box around the place of a rectangle of the stored input, clipped to the
    // destination. It is empty if the rectangle is out of sight.
    Rect toOutput(const Rect &rect) const;

    // With a warp, the source of this is a part of the warped picture.
    Transform transform;
    std::shared_ptr<const Warp> warp;
    Rect picture; // This is the input's picture in its stored frame.
};

} // namespace clvideo
