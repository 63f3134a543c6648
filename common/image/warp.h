// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "image/framing.h"

namespace clvideo {

// Makes a *warped picture* from the input's picture, before that is cropped, turned and scaled.
// Each of the two counts its points from its own corner. It never changes, so threads may share it.
class Warp {
public:
    virtual ~Warp() = default;

    virtual PictureShape shape() const = 0;
    // Returns nothing for a point that the camera cannot see. Elsewhere the map is smooth, but for
    // single points, and goes on beyond the edges of both pictures.
    virtual std::optional<Point> toInput(Point warped) const = 0;
    // For a point outside the circle that a lens can image, this gives the nearest place on its
    // rim.
    virtual std::optional<Point> fromInput(Point input) const = 0;
    // Returns toInput() as a matrix, if it is affine.
    virtual std::optional<AffineMap> affine() const = 0;
};

} // namespace clvideo
