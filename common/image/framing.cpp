// SPDX-License-Identifier: LGPL-2.1-or-later
#include "image/framing.h"

#include "image/warp.h"

#include <algorithm>
#include <cmath>

namespace clvideo {
namespace {

// Returns an area of this size, or of at least one pixel, in the middle of another. An odd pixel is
// left at the right or below.
Rect centred(const Rect &area, double width, double height)
{
    const auto across = static_cast<int>(std::clamp<double>(width, 1, area.width));
    const auto down = static_cast<int>(std::clamp<double>(height, 1, area.height));
    return {area.x + (area.width - across) / 2, area.y + (area.height - down) / 2, across, down};
}

// The functions below fit a shape, which is a width divided by a height, into an area. Their
// tolerance keeps an exact ratio from losing a pixel.
constexpr double kTolerance = 1e-9;

Rect roundedDown(const Rect &area, double shape)
{
    const double height = std::floor(area.width / shape + kTolerance);
    return height <= area.height
               ? centred(area, area.width, height)
               : centred(area, std::floor(area.height * shape + kTolerance), area.height);
}

Rect covered(const Rect &area, double shape, double fraction)
{
    return centred(area, std::round(fraction * std::min<double>(area.width, area.height * shape)),
                   std::round(fraction * std::min<double>(area.height, area.width / shape)));
}

// This has the steps of Ultralytics' letterbox, so that a size near a half rounds the same way.
Rect letterboxed(const Rect &area, double width, double height)
{
    const double scale = std::min(area.width / width, area.height / height);
    const auto toEven = [](double length) { return length - std::remainder(length, 1.0); };
    return centred(area, toEven(width * scale), toEven(height * scale));
}

// Returns whether the area has this shape as nearly as whole pixels can.
bool hasShape(const Rect &area, double shape)
{
    return std::abs(area.width / shape - area.height) <= 0.5 ||
           std::abs(area.height * shape - area.width) <= 0.5;
}

} // namespace

Rect Framing::framed(const Rect &picture) const
{
    return warp ? warp->shape().whole() : picture;
}

bool Framing::cropMisses(const Rect &picture) const
{
    const Rect whole = framed(picture);
    return crop && intersection(*crop, {0, 0, whole.width, whole.height}).empty();
}

Rect Framing::cropped(const Rect &picture) const
{
    const Rect whole = framed(picture);
    if (!crop || cropMisses(picture))
        return whole;
    const Rect inside = intersection(*crop, {0, 0, whole.width, whole.height});
    return {whole.x + inside.x, whole.y + inside.y, inside.width, inside.height};
}

PictureShape Framing::shown(const Rect &picture) const
{
    const Rect part = cropped(picture);
    const PictureShape shape{part.width, part.height, inAspect};
    return orientation.transposed ? shape.transposed() : shape;
}

Transform Framing::transform(const Rect &picture, int outWidth, int outHeight) const
{
    if (cropMisses(picture))
        return {{}, {}, orientation};
    if (destination)
        return {cropped(picture), *destination, orientation};
    Transform result{cropped(picture), {0, 0, outWidth, outHeight}, orientation};
    const auto turned = [&](double shape) { return orientation.transposed ? 1 / shape : shape; };
    if (fit == Fit::Cover) {
        const double shown = outAspect.value() * outWidth / outHeight;
        result.source = covered(result.source, turned(shown) / inAspect.value(), coverFraction);
    } else if (fit == Fit::Letterbox) {
        double width = inAspect.value() * result.source.width;
        double height = result.source.height;
        if (orientation.transposed)
            std::swap(width, height);
        result.destination = letterboxed(result.destination, width / outAspect.value(), height);
    } else if (fit == Fit::Borders) {
        const double shown = inAspect.value() * result.source.width / result.source.height;
        const double shape = turned(shown) / outAspect.value();
        if (!hasShape(result.destination, shape))
            result.destination = roundedDown(result.destination, shape);
    }
    return result;
}

} // namespace clvideo
