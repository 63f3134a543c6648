// SPDX-License-Identifier: LGPL-2.1-or-later
#include "image/picture_map.h"

#include <cmath>

namespace clvideo {
namespace {

// A warp bends lines gently, so this many points on each side follow an outline.
constexpr int kPointsOnSide = 16;

bool holds(const Rect &rect, Point point)
{
    constexpr double kRounding = 1e-6;
    return std::abs(point.x - rect.x - rect.width / 2.0) <= rect.width / 2.0 + kRounding &&
           std::abs(point.y - rect.y - rect.height / 2.0) <= rect.height / 2.0 + kRounding;
}

template <typename Visit>
void followOutline(const Rect &rect, const Visit &visit)
{
    const Point corner = rect.corner();
    for (int step = 0; step < kPointsOnSide; step++) {
        const double x = 1.0 * rect.width * step / kPointsOnSide;
        const double y = 1.0 * rect.height * step / kPointsOnSide;
        visit(corner + Point{x, 0});
        visit(corner + Point{1.0 * rect.width, y});
        visit(corner + Point{rect.width - x, 1.0 * rect.height});
        visit(corner + Point{0, rect.height - y});
    }
}

} // namespace

PictureMap::PictureMap(const Framing &framing, const Rect &inPicture, int outWidth, int outHeight)
    : transform(framing.transform(inPicture, outWidth, outHeight)),
      warp(transform.destination.empty() ? nullptr : framing.warp), picture(inPicture)
{
}

std::optional<Point> PictureMap::toInput(Point output) const
{
    const Point framed = transform.toInput()(output);
    if (!warp)
        return framed;
    const std::optional<Point> input = warp->toInput(framed);
    return input ? std::optional(*input + picture.corner()) : input;
}

std::optional<Point> PictureMap::sourceOf(Point output) const
{
    const std::optional<Point> input = toInput(output);
    return input && holds(transform.destination, output) &&
                   holds(warp ? picture : transform.source, *input)
               ? input
               : std::nullopt;
}

std::optional<AffineMap> PictureMap::affine() const
{
    const std::optional<AffineMap> own =
        warp ? warp->affine() : AffineMap::shift(Point() - picture.corner());
    return own ? std::optional(*own * transform.toInput()) : own;
}

Rect PictureMap::toOutput(const Rect &rect) const
{
    if (!warp)
        return transform.toOutput(rect);
    const Rect inside = intersection(rect, picture);
    if (inside.empty())
        return {};

    const Rect &destination = transform.destination;
    const AffineMap placed = transform.toInput().inverse();
    Point least{HUGE_VAL, HUGE_VAL};
    Point most{-HUGE_VAL, -HUGE_VAL};
    bool inSight = false;
    const auto include = [&](Point point) {
        least = {std::min(least.x, point.x), std::min(least.y, point.y)};
        most = {std::max(most.x, point.x), std::max(most.y, point.y)};
        // The place of a point that no ray reaches is only the nearest, and shows something else.
        const std::optional<Point> input =
            inSight || !holds(destination, point) ? std::nullopt : toInput(point);
        inSight |= input &&
                   holds({inside.x - 1, inside.y - 1, inside.width + 2, inside.height + 2}, *input);
    };
    followOutline({inside.x - picture.x, inside.y - picture.y, inside.width, inside.height},
                  [&](Point point) {
                      if (const std::optional<Point> warped = warp->fromInput(point))
                          include(placed(*warped));
                  });
    // The view may lie within the rectangle, or a part of the outline behind the viewer.
    followOutline(destination, [&](Point point) {
        if (const std::optional<Point> input = toInput(point); input && holds(inside, *input))
            include(point);
    });
    if (!inSight)
        return {};
    const auto span = [](double low, double high, int begin, int length) {
        const auto first =
            static_cast<int>(std::lround(std::clamp<double>(low, begin, begin + length - 1)));
        const auto end =
            static_cast<int>(std::lround(std::clamp<double>(high, first + 1, begin + length)));
        return std::pair{first, end - first};
    };
    const auto [x, width] = span(least.x, most.x, destination.x, destination.width);
    const auto [y, height] = span(least.y, most.y, destination.y, destination.height);
    return {x, y, width, height};
}

} // namespace clvideo
