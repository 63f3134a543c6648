// SPDX-License-Identifier: LGPL-2.1-or-later
#include "image/transform.h"

#include <algorithm>
#include <cmath>

namespace clvideo {

AffineMap AffineMap::inverse() const
{
    const double determinant = a * e - b * d;
    return {e / determinant,  -b / determinant, (b * f - c * e) / determinant,
            -d / determinant, a / determinant,  (c * d - a * f) / determinant};
}

AffineMap AffineMap::operator*(const AffineMap &first) const
{
    const Point origin = (*this)(first.c, first.f);
    return {a * first.a + b * first.d, a * first.b + b * first.e, origin.x,
            d * first.a + e * first.d, d * first.b + e * first.e, origin.y};
}

AffineMap Transform::toInput() const
{
    // As with any border, each point of the output then lies outside the picture.
    if (destination.empty())
        return {1, 0, -2 * kMaxDimension, 0, 1, -2 * kMaxDimension};

    // Returns the scale and the offset along one axis.
    const auto axis = [](int from, int fromLength, int to, int toLength, bool flip) {
        const double scale = (flip ? -1.0 : 1.0) * fromLength / toLength;
        return std::pair{scale, from + (flip ? fromLength : 0) - scale * to};
    };
    const Rect turned =
        orientation.transposed ? Rect{source.y, source.x, source.height, source.width} : source;
    const auto [scaleU, offsetU] =
        axis(turned.x, turned.width, destination.x, destination.width, orientation.flipX);
    const auto [scaleV, offsetV] =
        axis(turned.y, turned.height, destination.y, destination.height, orientation.flipY);
    if (orientation.transposed)
        return {0, scaleV, offsetV, scaleU, 0, offsetU};
    return {scaleU, 0, offsetU, 0, scaleV, offsetV};
}

Rect Transform::toOutput(const Rect &rect) const
{
    const Rect inside = intersection(rect, source);
    if (inside.empty())
        return {};
    const AffineMap map = toInput().inverse();
    const auto [x0, y0] = map(inside.x, inside.y);
    const auto [x1, y1] = map(inside.x + inside.width, inside.y + inside.height);
    // A rectangle that shrinks to less than a pixel keeps one.
    const auto span = [](double first, double second, int limit) {
        const int begin =
            std::min(static_cast<int>(std::lround(std::min(first, second))), limit - 1);
        return std::pair{
            begin, std::max(static_cast<int>(std::lround(std::max(first, second))) - begin, 1)};
    };
    const auto [x, width] = span(x0, x1, destination.x + destination.width);
    const auto [y, height] = span(y0, y1, destination.y + destination.height);
    return {x, y, width, height};
}

bool Transform::swapsFields() const
{
    const int firstRow = orientation.flipY ? source.y + source.height - 1 : source.y;
    return !orientation.transposed && (firstRow + destination.y) % 2 != 0;
}

Rect intersection(const Rect &first, const Rect &second)
{
    // The far edges have 64 bits, because a user's rectangle may reach beyond an int.
    const auto span = [](int a, int aLength, int b, int bLength) {
        const int begin = std::max(a, b);
        const int64_t end = std::min(int64_t{a} + aLength, int64_t{b} + bLength);
        return std::pair{begin, static_cast<int>(std::max<int64_t>(end - begin, 0))};
    };
    const auto [x, width] = span(first.x, first.width, second.x, second.width);
    const auto [y, height] = span(first.y, first.height, second.y, second.height);
    return {x, y, width, height};
}

Rect around(const Rect &first, const Rect &second)
{
    if (first.empty() || second.empty())
        return first.empty() ? second : first;
    const int x = std::min(first.x, second.x);
    const int y = std::min(first.y, second.y);
    return {x, y, std::max(first.x + first.width, second.x + second.width) - x,
            std::max(first.y + first.height, second.y + second.height) - y};
}

} // namespace clvideo
