// SPDX-License-Identifier: LGPL-2.1-or-later
#include "overlay/masks.h"

#include "files/excerpt.h"

#include <glib.h>

#include <sstream>

namespace clvideo::overlay {
namespace {

constexpr double kLargestNumber = 1e6;
constexpr const char *kSpaces = " \t\r\n";

bool isBlank(const std::string &text)
{
    return text.find_first_not_of(kSpaces) == std::string::npos;
}

std::vector<double> numbersOf(const std::string &area)
{
    std::vector<double> numbers;
    std::istringstream fields(area + ",");
    for (std::string field; std::getline(fields, field, ',');) {
        char *end = nullptr;
        numbers.push_back(g_ascii_strtod(field.c_str(), &end));
        if (end == field.c_str() || !isBlank(end) || !(std::abs(numbers.back()) <= kLargestNumber))
            throw std::invalid_argument("has something other than numbers from -1000000 to "
                                        "1000000, with commas between them");
    }
    return numbers;
}

bool liesOnOneLine(const Polygon &points)
{
    Point along{};
    for (const Point &point : points) {
        const Point own = point - points.front();
        if (own.x * along.y != own.y * along.x)
            return false;
        along = own.x != 0 || own.y != 0 ? own : along;
    }
    return true;
}

Polygon polygonOf(const std::vector<double> &numbers)
{
    const size_t count = numbers.size();
    if (count < 4 || count % 2 != 0 || count > 2 * kMaxPolygonPoints) {
        throw std::invalid_argument(
            "has " + std::to_string(count) +
            " numbers. It needs x,y,width,height, or x,y for each of 3 to " +
            std::to_string(kMaxPolygonPoints) + " points");
    }
    if (count == 4) {
        const auto [x, y, width, height] = std::tie(numbers[0], numbers[1], numbers[2], numbers[3]);
        if (width < 1 || height < 1)
            throw std::invalid_argument("needs a width and a height of at least 1, in pixels");
        return {{x, y}, {x + width, y}, {x + width, y + height}, {x, y + height}};
    }
    Polygon polygon;
    for (size_t index = 0; index < count; index += 2)
        polygon.push_back({numbers[index], numbers[index + 1]});
    if (const auto [low, high] = extremesOf(polygon); high.x - low.x <= 1 && high.y - low.y <= 1)
        throw std::invalid_argument("is no larger than one pixel. Its numbers count pixels");
    if (liesOnOneLine(polygon))
        throw std::invalid_argument("has all its points on one line");
    return polygon;
}

} // namespace

std::vector<Polygon> parseMasks(const std::string &text)
{
    std::vector<Polygon> masks;
    std::istringstream areas(text);
    for (std::string area; std::getline(areas, area, ';');) {
        if (isBlank(area))
            continue;
        if (masks.size() == kMaxMasks)
            throw std::invalid_argument("masks has more than " + std::to_string(kMaxMasks) +
                                        " areas");
        try {
            masks.push_back(polygonOf(numbersOf(area)));
        } catch (const std::invalid_argument &fault) {
            throw std::invalid_argument("In masks, area " + std::to_string(masks.size() + 1) +
                                        ", \"" + files::excerpt(area) + "\", " + fault.what());
        }
    }
    return masks;
}

std::pair<Point, Point> extremesOf(const Polygon &area)
{
    Point low = area.front();
    Point high = low;
    for (const Point &point : area) {
        low = {std::min(low.x, point.x), std::min(low.y, point.y)};
        high = {std::max(high.x, point.x), std::max(high.y, point.y)};
    }
    return {low, high};
}

} // namespace clvideo::overlay
