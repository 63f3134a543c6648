// SPDX-License-Identifier: LGPL-2.1-or-later
#include "convert/regions.h"

#include <algorithm>
#include <cmath>

namespace clvideo::convert {
namespace {

// Decimal fractions are not exact. Without a tolerance, a tenth of 30 pixels would round up to 4.
double wholePixels(double length)
{
    constexpr double kTolerance = 1e-9;
    return std::ceil(length - kTolerance);
}

} // namespace

Rect withMargin(const Rect &box, double margin, const Rect &bounds)
{
    if (box.empty())
        return {};
    const auto span = [margin](double begin, int length, int lowest, int room) {
        const double added = wholePixels(margin * length);
        const auto clipped = [&](double edge) {
            return static_cast<int>(std::clamp<double>(edge, lowest, lowest + room));
        };
        const int first = clipped(begin - added);
        return std::pair{first, clipped(begin + length + added) - first};
    };
    const auto [x, width] = span(box.x, box.width, bounds.x, bounds.width);
    const auto [y, height] = span(box.y, box.height, bounds.y, bounds.height);
    return {x, y, width, height};
}

Size Tiling::tileSize(Size area) const
{
    const auto side = [&](int length, int tiles) {
        return static_cast<int>(wholePixels(length / (tiles - (tiles - 1) * overlap)));
    };
    return {side(area.width, columns), side(area.height, rows)};
}

std::vector<Rect> Tiling::tilesOf(const Rect &area) const
{
    const auto [width, height] = tileSize({area.width, area.height});
    const auto start = [](int index, int tiles, int spare) {
        return tiles > 1 ? static_cast<int>(std::lround(1.0 * index * spare / (tiles - 1))) : 0;
    };
    std::vector<Rect> tiles;
    for (int row = 0; row < rows; row++) {
        for (int column = 0; column < columns; column++) {
            tiles.push_back({area.x + start(column, columns, area.width - width),
                             area.y + start(row, rows, area.height - height), width, height});
        }
    }
    return tiles;
}

} // namespace clvideo::convert
