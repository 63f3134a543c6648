// SPDX-License-Identifier: LGPL-2.1-or-later
#include "image/framing.h"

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

double valueOf(PixelAspect aspect)
{
    return static_cast<double>(std::max(aspect.numerator, 1)) / std::max(aspect.denominator, 1);
}

} // namespace

bool Framing::cropMisses(const Rect &picture) const
{
    return crop && intersection(*crop, {0, 0, picture.width, picture.height}).empty();
}

Rect Framing::cropped(const Rect &picture) const
{
    if (!crop || cropMisses(picture))
        return picture;
    const Rect inside = intersection(*crop, {0, 0, picture.width, picture.height});
    return {picture.x + inside.x, picture.y + inside.y, inside.width, inside.height};
}

Transform Framing::transform(const Rect &picture, int outWidth, int outHeight) const
{
    if (cropMisses(picture))
        return {{}, {}, orientation};
    Transform result{cropped(picture), {0, 0, outWidth, outHeight}, orientation};
    const auto turned = [&](double shape) { return orientation.transposed ? 1 / shape : shape; };
    if (fit == Fit::Cover) {
        const double shown = valueOf(outAspect) * outWidth / outHeight;
        result.source = covered(result.source, turned(shown) / valueOf(inAspect), coverFraction);
    } else if (fit == Fit::Letterbox) {
        double width = valueOf(inAspect) * result.source.width;
        double height = result.source.height;
        if (orientation.transposed)
            std::swap(width, height);
        result.destination = letterboxed(result.destination, width / valueOf(outAspect), height);
    } else if (fit == Fit::Borders) {
        const double shown = valueOf(inAspect) * result.source.width / result.source.height;
        const double shape = turned(shown) / valueOf(outAspect);
        if (!hasShape(result.destination, shape))
            result.destination = roundedDown(result.destination, shape);
    }
    return result;
}

} // namespace clvideo
