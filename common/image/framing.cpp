// SPDX-License-Identifier: LGPL-2.1-or-later
#include "image/framing.h"

#include <algorithm>
#include <cmath>

namespace clvideo {
namespace {

// Returns a length from 1 to `limit`. The tolerance keeps an exact ratio from losing a pixel.
int wholePixels(double length, int limit, bool roundDown)
{
    return static_cast<int>(
        std::clamp<double>(std::floor(length + (roundDown ? 1e-9 : 0.5)), 1, limit));
}

// Returns the largest centred rectangle whose width is `shape` times its height. An odd pixel is
// left at the right or below.
Rect centred(const Rect &area, double shape, bool roundDown)
{
    Rect inner = area;
    if (wholePixels(area.width / shape, area.height + 1, roundDown) <= area.height &&
        (roundDown || area.width / shape <= area.height))
        inner.height = wholePixels(area.width / shape, area.height, roundDown);
    else
        inner.width = wholePixels(area.height * shape, area.width, roundDown);
    inner.x += (area.width - inner.width) / 2;
    inner.y += (area.height - inner.height) / 2;
    return inner;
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
        result.source = centred(result.source, turned(shown) / valueOf(inAspect), false);
    } else if (fit != Fit::Stretch) {
        const double shown = valueOf(inAspect) * result.source.width / result.source.height;
        const double shape = turned(shown) / valueOf(outAspect);
        if (fit == Fit::Letterbox || !hasShape(result.destination, shape))
            result.destination = centred(result.destination, shape, fit == Fit::Borders);
    }
    return result;
}

} // namespace clvideo
