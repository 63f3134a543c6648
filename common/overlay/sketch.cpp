// SPDX-License-Identifier: LGPL-2.1-or-later
#include "overlay/sketch.h"

#include "blend/painter.h"

#include <utility>

namespace clvideo::overlay {
namespace {

using blend::Paint;

constexpr int kBlocksInSide = 8;
constexpr int kLeastBlock = 8;
constexpr int kLeastPixelated = 16;

// The pixels from `begin` up to, but not including, `end`.
struct Run {
    int begin;
    int end;

    bool operator<(const Run &other) const { return begin < other.begin; }
    bool operator==(const Run &other) const { return begin == other.begin && end == other.end; }
};

// Scaling a mask must not push an edge that lies between two pixels into the next one.
constexpr double kRounding = 1e-6;

// Returns the whole cells that reach from `low` to `high`, within a side of the frame.
Run cellsOf(double low, double high, int cell, int side)
{
    const auto within = [&](double cells) {
        return static_cast<int>(std::clamp<double>(cells * cell, 0, side));
    };
    return {within(std::floor((low + kRounding) / cell)),
            within(std::ceil((high - kRounding) / cell))};
}

bool isUprightRectangle(const Polygon &area)
{
    return area.size() == 4 && area[0].y == area[1].y && area[1].x == area[2].x &&
           area[2].y == area[3].y && area[3].x == area[0].x;
}

// Finds the cells that a polygon touches between two heights. Those are the ones that an edge
// crosses, and the ones that lie inside. Where the edges cross each other, all that they go round
// is inside.
void findRuns(const Polygon &area, double top, double bottom, int cell, int side,
              std::vector<Run> &runs)
{
    const double middle = (top + bottom) / 2;
    std::vector<std::pair<double, int>> crossings;
    runs.clear();
    for (size_t index = 0; index < area.size(); index++) {
        const Point from = area[index];
        const Point to = area[(index + 1) % area.size()];
        const auto [low, high] = std::minmax(from.y, to.y);
        if (high <= top + kRounding || low >= bottom - kRounding)
            continue;
        const auto xAt = [&](double y) {
            return from.x + (to.x - from.x) * (y - from.y) / (to.y - from.y);
        };
        const double first = low == high ? from.x : xAt(std::max(low, top));
        const double last = low == high ? to.x : xAt(std::min(high, bottom));
        runs.push_back(cellsOf(std::min(first, last), std::max(first, last), cell, side));
        if (low <= middle && middle < high)
            crossings.emplace_back(xAt(middle), from.y < to.y ? 1 : -1);
    }
    std::sort(crossings.begin(), crossings.end());
    int winding = 0;
    for (size_t index = 0; index + 1 < crossings.size(); index++) {
        if ((winding += crossings[index].second) != 0)
            runs.push_back(cellsOf(crossings[index].first, crossings[index + 1].first, cell, side));
    }

    std::sort(runs.begin(), runs.end());
    size_t kept = 0;
    for (const Run &run : runs) {
        if (kept > 0 && run.begin <= runs[kept - 1].end)
            runs[kept - 1].end = std::max(runs[kept - 1].end, run.end);
        else if (run.begin < run.end)
            runs[kept++] = run;
    }
    runs.resize(kept);
}

// Widens a short run about its middle, as far as the frame allows.
Run grown(Run run, int cell, int side)
{
    const int missing = kLeastPixelated - (run.end - run.begin);
    if (missing <= 0)
        return run;
    const int begin =
        std::max(std::min(run.begin - missing / 2 / cell * cell, side - kLeastPixelated), 0) /
        cell * cell;
    return {begin, std::min(std::max(begin + kLeastPixelated, run.end), side)};
}

} // namespace

Sketch::Sketch(blend::Drawing &drawing, const PixelFormat &format, const Geometry &frame)
    : drawing_(drawing), format_(format), stored_{0, 0, frame.width, frame.height},
      picture_(frame.picture), cell_{1 << format.chromaShiftX,
                                     1 << format.chromaShiftY * (frame.interlaced ? 2 : 1)}
{
}

Rect Sketch::boundsOf(const Polygon &area) const
{
    const auto [low, high] = extremesOf(area);
    const Run across = cellsOf(low.x, high.x, cell_.width, stored_.width);
    const Run down = cellsOf(low.y, high.y, cell_.height, stored_.height);
    return {across.begin, down.begin, across.end - across.begin, down.end - down.begin};
}

void Sketch::addPatch(const Rect &area, int paint)
{
    if (!area.empty())
        drawing_.patches.push_back({area, paint});
}

void Sketch::addPolygon(const Polygon &area, int paint)
{
    const Rect bounds = boundsOf(area);
    if (isUprightRectangle(area) || bounds.empty())
        return addPatch(bounds, paint);
    std::vector<Run> runs;
    std::vector<Run> above;
    for (int y = bounds.y; y < bounds.y + bounds.height; y += cell_.height) {
        const int rows = std::min(cell_.height, stored_.height - y);
        findRuns(area, y, y + rows, cell_.width, stored_.width, runs);
        for (size_t index = 0; index < runs.size(); index++) {
            if (runs == above)
                drawing_.patches.rbegin()[static_cast<ptrdiff_t>(index)].area.height += rows;
            else
                addPatch({runs[index].begin, y, runs[index].end - runs[index].begin, rows}, paint);
        }
        above.swap(runs);
    }
}

void Sketch::cover(const std::vector<Polygon> &areas, const blend::Color &color)
{
    for (const Polygon &area : areas)
        addPolygon(area, drawing_.add(Paint::solid(color)));
}

void Sketch::pixelate(const std::vector<Polygon> &areas)
{
    // The part of an area that lies outside the frame counts too, so that its blocks stay as large.
    std::vector<std::pair<int, const Polygon *>> sides;
    for (const Polygon &area : areas) {
        const auto [low, high] = extremesOf(area);
        const double longer = std::max(high.x - low.x, high.y - low.y) - kRounding;
        const auto side = static_cast<int>(
            std::clamp<double>(std::ceil(longer / kBlocksInSide), kLeastBlock, 2 * kMaxDimension));
        sides.emplace_back(roundUp(side, std::max(cell_.width, cell_.height)), &area);
    }
    // Where areas overlap, the larger blocks lie on top, because they show less.
    std::sort(sides.begin(), sides.end());
    for (const auto &[side, area] : sides) {
        const Rect bounds = boundsOf(*area);
        if (bounds.empty())
            continue;
        const Run across = grown({bounds.x, bounds.x + bounds.width}, cell_.width, stored_.width);
        const Run down = grown({bounds.y, bounds.y + bounds.height}, cell_.height, stored_.height);
        const Rect blocks{across.begin, down.begin, across.end - across.begin,
                          down.end - down.begin};
        const int paint = drawing_.add({Paint::Kind::Mosaic, {}, blocks, side});
        if (blocks == bounds)
            addPolygon(*area, paint);
        else
            addPatch(blocks, paint);
    }
}

// A line is a row of squares. Neighbours in one row or column share a patch.
void Sketch::addLine(Point from, Point to, int width, int paint)
{
    const int steps =
        static_cast<int>(std::max(std::abs(to.x - from.x), std::abs(to.y - from.y))) + 1;
    Rect run;
    for (int step = 0; step <= steps; step++) {
        const auto start = [&](double first, double last) {
            return static_cast<int>(
                std::lround(first + (last - first) * step / steps - width / 2.0));
        };
        const Rect square{start(from.x, to.x), start(from.y, to.y), width, width};
        const Rect longer = around(run, square);
        if (longer.width == width || longer.height == width) {
            run = longer;
        } else {
            addPatch(intersection(run, picture_), paint);
            run = square;
        }
    }
    addPatch(intersection(run, picture_), paint);
}

void Sketch::outline(const Rect &box, const std::optional<detection::Outline> &turned,
                     int lineWidth, const blend::Color &color)
{
    const Rect inside = intersection(box, picture_);
    if (inside.empty() || lineWidth == 0)
        return;
    const int paint = drawing_.add(Paint::solid(color));
    // The time for a line grows with its length, even outside the picture.
    if (turned && turned->width + turned->height <= 4 * kMaxDimension) {
        detection::Outline inner = *turned;
        inner.width = std::max(inner.width - lineWidth, 0.0);
        inner.height = std::max(inner.height - lineWidth, 0.0);
        const std::array<Point, 4> corners = inner.corners();
        for (size_t index = 0; index < corners.size(); index++)
            addLine(corners[index], corners[(index + 1) % corners.size()], lineWidth, paint);
        const Point top{(corners[0].x + corners[1].x) / 2, (corners[0].y + corners[1].y) / 2};
        addLine(inner.center, top, lineWidth, paint);
        return;
    }
    const auto [x, y, width, height] = inside;
    const int across = std::min(lineWidth, width);
    const int down = std::min(lineWidth, height);
    addPatch({x, y, width, down}, paint);
    addPatch({x, y + down, across, height - 2 * down}, paint);
    addPatch({x + width - across, y + down, across, height - 2 * down}, paint);
    addPatch({x, y + height - down, width, down}, paint);
}

void Sketch::caption(const Rect &box,
                     const std::vector<std::shared_ptr<const blend::Sprite>> &words,
                     const blend::Color &color)
{
    const Rect inside = intersection(box, picture_);
    Rect plate;
    for (const auto &word : words) {
        plate.width += word->image.width;
        plate.height = std::max(plate.height, word->image.height);
    }
    if (inside.empty() || plate.empty())
        return;
    // It stands on the box if there is room, and else hangs in it.
    const int right = picture_.x + picture_.width;
    plate.x = std::max(std::min(inside.x, right - plate.width), picture_.x);
    plate.y = inside.y - plate.height >= picture_.y ? inside.y - plate.height : inside.y;
    plate.x -= plate.x % (1 << format_.chromaShiftX);
    plate.y = roundUp(plate.y, 1 << format_.chromaShiftY);
    addPatch(intersection(plate, picture_), drawing_.add(Paint::solid(color)));
    for (const auto &word : words)
        show(word, std::exchange(plate.x, plate.x + word->image.width), plate.y, 1);
}

void Sketch::show(std::shared_ptr<const blend::Sprite> sprite, int x, int y, double opacity)
{
    const Rect area{x, y, sprite->image.width, sprite->image.height};
    const Rect bounds = blend::inWholeSamples(picture_, format_);
    addPatch(intersection(area, intersection(bounds, stored_)),
             drawing_.add({Paint::Kind::Sprite, {}, area, 0, std::move(sprite), opacity}));
}

bool misses(const Polygon &area, Size picture)
{
    const PixelFormat &grey = *findFormat("GRAY8");
    blend::Drawing drawing;
    Sketch(drawing, grey, tightGeometry(grey, picture.width, picture.height)).cover({area}, {});
    return drawing.patches.empty();
}

Polygon polygonAround(const Rect &box, const std::optional<detection::Outline> &turned)
{
    Polygon points{box.corner(), box.corner() + Point{1.0 * box.width, 1.0 * box.height}};
    if (turned) {
        const std::array<Point, 4> corners = turned->corners();
        points.insert(points.end(), corners.begin(), corners.end());
    }
    const auto [low, high] = extremesOf(points);
    // An object of no size still marks a pixel.
    const Point end{std::max(high.x, low.x + 1), std::max(high.y, low.y + 1)};
    return {low, {end.x, low.y}, end, {low.x, end.y}};
}

void drawBoxes(const HostImage &frame, const VideoType &type, const detection::Detections &boxes)
{
    constexpr int kLineWidth = 2;
    constexpr uint32_t kRed = 0xffff2020;
    constexpr uint32_t kWhite = 0xffffffff;
    const blend::Color color =
        blend::colorOf(type.format->model == ColorModel::Gray ? kWhite : kRed, type);
    blend::Drawing drawing;
    Sketch sketch(drawing, *type.format, frame);
    for (const detection::Detection &found :
         detection::moved(boxes, AffineMap::shift(frame.picture.corner()), frame.picture))
        sketch.outline(found.box, found.outline, kLineWidth, color);
    blend::Painter(*type.format).paint(drawing, frame);
}

} // namespace clvideo::overlay
