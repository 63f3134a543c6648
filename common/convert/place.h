// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "convert/scaler.h"

#include <stdexcept>

namespace clvideo::convert {

// These return a part of the output as an image of its own. `starts` is the member that says where
// each plane starts. They throw std::invalid_argument.

template <typename Image, typename Starts>
Image slotOf(size_t index, const chain::Request &request, Image out, Starts Image::*starts)
{
    const PlaneShape all = out.planes[0];
    const auto start = (out.*starts)[0];
    static_cast<Geometry &>(out) = outputGeometry(request, out.width, out.height);
    const int rows = out.planeCount * out.height;
    if (index >= static_cast<size_t>(all.rows / rows))
        throw std::invalid_argument("The batch has too few slots");
    for (int plane = 0; plane < out.planeCount; plane++) {
        out.planes[plane].stride = all.stride;
        (out.*starts)[plane] =
            start + (static_cast<int>(index) * rows + plane * out.height) * all.stride;
    }
    return out;
}

// The part must lie in the output and start on a chroma sample, and the packing must be Words.
template <typename Image, typename Starts>
Image partOf(const Rect &place, const chain::Request &request, Image out, Starts Image::*starts)
{
    const PixelFormat &format = *request.out.format;
    if (!contains({0, 0, out.width, out.height}, place) ||
        place.x % (1 << format.chromaShiftX) != 0 || place.y % (1 << format.chromaShiftY) != 0 ||
        format.packing != Packing::Words)
        throw std::invalid_argument("A picture's place is not a part of the output");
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
