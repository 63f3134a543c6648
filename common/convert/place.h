// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "convert/scaler.h"

namespace clvideo::convert {

// Returns the geometry of a frame of this size without padding, in the request's output format.
inline Geometry outputGeometry(const chain::Request &request, int width, int height)
{
    Geometry geometry = tightGeometry(*request.out.format, width, height);
    for (PlaneShape &plane : geometry.planes)
        plane.stride = plane.rowBytes *= request.tensor ? elementBytes(*request.tensor) : 1;
    return geometry;
}

// Returns a picture's place in the output as an image of its own. `starts` is the member that says
// where each plane starts.
template <typename Image, typename Starts>
Image placeOf(const Picture &picture, const chain::Request &request, Image out,
              Starts Image::*starts)
{
    if (!picture.place)
        return out;
    const Rect &place = *picture.place;
    const Geometry before = outputGeometry(request, place.x, place.y);
    Geometry part = outputGeometry(request, place.width, place.height);
    for (int plane = 0; plane < part.planeCount; plane++) {
        const int stride = part.planes[plane].stride = out.planes[plane].stride;
        (out.*starts)[plane] += before.planes[plane].rows * stride + before.planes[plane].rowBytes;
    }
    static_cast<Geometry &>(out) = part;
    return out;
}

} // namespace clvideo::convert
