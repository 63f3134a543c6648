// SPDX-License-Identifier: LGPL-2.1-or-later
// The areas that a user wants hidden. Pixel 0 spans 0 to 1.
#pragma once

#include "image/size.h"

#include <string>
#include <vector>

namespace clvideo::overlay {

constexpr size_t kMaxMasks = 256;
constexpr size_t kMaxPolygonPoints = 64;

using Polygon = std::vector<Point>;

// Reads rectangles and polygons, as docs/cloverlay.md gives them. Throws std::invalid_argument.
std::vector<Polygon> parseMasks(const std::string &text);

// Returns the top left and the bottom right corner of the upright box around a polygon.
std::pair<Point, Point> extremesOf(const Polygon &area);

} // namespace clvideo::overlay
