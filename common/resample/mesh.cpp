// SPDX-License-Identifier: LGPL-2.1-or-later
// The warp is asked for only a few points of each large block of tiles. Their polynomial then gives
// the block's cells, which makes a new view cheap enough for every frame.
#include "resample/mesh.h"

#include <cmath>
#include <cstring>
#include <tuple>

namespace clvideo::chain {
namespace {

// Along each axis, the errors of a block and of a cell may be this large. Rounding the terms adds
// at most 1/75 pixel, and the lookup 1/128.
constexpr double kBlockTolerance = 1.0 / 128;
constexpr double kCellTolerance = 1.0 / 72;
// A place stays far enough from the end of its 32 bits.
constexpr double kFarthest = 24000;
// A sample with no place gets this one.
constexpr int32_t kNowhere = -(kMaxDimension << kPlaceBits);
constexpr int kMostAveraged = 16;
constexpr Size kFirstBlock{8 * kTileWidth, 8 * kTileHeight};

// These have the terms of the rising powers of a variable from -1 to 1.
using Quartic = std::array<Point, 5>;
using Quadratic = std::array<Point, 3>;
// Chebyshev's extrema spread the error evenly. It is largest near kProbe.
constexpr std::array<double, 5> kNodes = {-1, -0.7071067811865476, 0, 0.7071067811865476, 1};
constexpr double kProbe = 0.4;

Point sizeOf(Point point)
{
    return {std::abs(point.x), std::abs(point.y)};
}

bool isWithin(Point error, double tolerance)
{
    return std::abs(error.x) <= tolerance && std::abs(error.y) <= tolerance;
}

Quartic through(const Quartic &values)
{
    const Point outerEven = 0.5 * (values[4] + values[0]) - values[2];
    const Point innerEven = 0.5 * (values[3] + values[1]) - values[2];
    const Point outerOdd = 0.5 * (values[4] - values[0]);
    const Point innerOdd = kNodes[3] * (values[3] - values[1]);
    return {values[2], 2 * innerOdd - outerOdd, 4 * innerEven - outerEven,
            2 * (outerOdd - innerOdd), 2 * outerEven - 4 * innerEven};
}

Point valueOf(const Quartic &terms, double at)
{
    return terms[0] + at * (terms[1] + at * (terms[2] + at * (terms[3] + at * terms[4])));
}

// A part of a block along one axis, in the block's variable.
struct Part {
    Part(int begin, int length, int blockBegin, int blockLength)
        : centre((2.0 * (begin - blockBegin) + length) / blockLength - 1),
          half(1.0 * length / blockLength)
    {
    }

    // Returns the closest quadratic in the part's own variable, and adds to the bound on its error.
    Quadratic narrow(Quartic terms, Point &error) const
    {
        for (int done = 0; done < 4; done++) {
            for (int power = 3; power >= done; power--)
                terms[power] = terms[power] + centre * terms[power + 1];
        }
        const Point cubic = half * half * half * terms[3];
        const Point quartic = half * half * half * half * terms[4];
        error = error + 0.25 * sizeOf(cubic) + 0.125 * sizeOf(quartic);
        return {terms[0] - 0.125 * quartic, half * terms[1] + 0.75 * cubic,
                half * half * terms[2] + quartic};
    }

    double centre;
    double half;
};

// A block's polynomial. The first index is the power along x.
using Surface = std::array<Quartic, 5>;

// A row of cells in a block. The index is the power along y.
struct Strip {
    Strip(const Surface &surface, const Part &rows)
    {
        for (size_t power = 0; power < surface.size(); power++) {
            const Quadratic down = rows.narrow(surface[power], error);
            for (size_t index = 0; index < down.size(); index++)
                terms[index][power] = down[index];
        }
    }

    std::array<Quartic, 3> terms;
    Point error;
};

// The upright box around some places.
struct Bounds {
    void include(Point centre, Point radius = {})
    {
        least = {std::min(least.x, centre.x - radius.x), std::min(least.y, centre.y - radius.y)};
        most = {std::max(most.x, centre.x + radius.x), std::max(most.y, centre.y + radius.y)};
    }

    Point least{HUGE_VAL, HUGE_VAL};
    Point most{-HUGE_VAL, -HUGE_VAL};
};

// What is known of a tile while it is made.
struct Summary {
    Bounds bounds;
    bool hasGaps = false;
    // These are the mean moves from one sample to the next.
    Point across;
    Point down;
};

// Returns the low 32 bits of the rounded number. Adding this constant leaves them in a double's.
int32_t toFixed(double pixels)
{
    const double shifted = pixels * (1 << kPlaceBits) + 0x1.8p52;
    uint64_t bits = 0;
    std::memcpy(&bits, &shifted, sizeof bits);
    return static_cast<int32_t>(bits);
}

// Takes a quadratic over this many samples to the terms of 1, n and q(n).
Quadratic perSample(const Quadratic &terms, int samples)
{
    const double unit = 2.0 / samples;
    return {terms[0] + unit / 2 * terms[1] + unit * unit / 4 * terms[2], unit * terms[1],
            2 * unit * unit * terms[2]};
}

class MeshBuilder {
public:
    MeshBuilder(const Warp &warp, const Mesh::Layout &layout, Mesh &mesh)
        : warp_(warp), layout_(layout), mesh_(mesh)
    {
    }

    void addBlock(const Rect &block)
    {
        if (visiblePart(block).empty())
            return;
        if (const std::optional<Surface> surface = fit(block)) {
            addTiles(block, *surface);
        } else if (block.width == kTileWidth) {
            addListedTile(block);
        } else {
            const int width = block.width / 2;
            const int height = block.height / 2;
            for (int quarter = 0; quarter < 4; quarter++)
                addBlock(
                    {block.x + quarter % 2 * width, block.y + quarter / 2 * height, width, height});
        }
    }

    Rect reach() const
    {
        // The taps of subsampled chroma in one field lie furthest from their place.
        constexpr double kTapReach = 16;
        const auto whole = [](double pixels, int limit) {
            return static_cast<int>(std::clamp<double>(pixels, 0, limit));
        };
        const auto [width, height] = layout_.picture;
        const int x = whole(reach_.least.x - kTapReach, width);
        const int y = whole(reach_.least.y - kTapReach, height);
        return {x, y, whole(reach_.most.x + kTapReach, width) - x,
                whole(reach_.most.y + kTapReach, height) - y};
    }

private:
    Rect visiblePart(const Rect &block) const
    {
        return intersection(block, {0, 0, layout_.grid.width, layout_.grid.height});
    }

    std::optional<Point> placeAt(const Rect &block, double across, double down) const
    {
        return warp_.toInput(layout_.toWarped(block.x + block.width * (across + 1) / 2,
                                              block.y + block.height * (down + 1) / 2));
    }

    std::optional<Surface> fit(const Rect &block) const
    {
        Surface surface;
        for (size_t row = 0; row < kNodes.size(); row++) {
            Quartic places;
            for (size_t column = 0; column < kNodes.size(); column++) {
                const std::optional<Point> place = placeAt(block, kNodes[column], kNodes[row]);
                if (!place)
                    return std::nullopt;
                places[column] = *place;
            }
            const Quartic across = through(places);
            for (size_t power = 0; power < across.size(); power++)
                surface[power][row] = across[power];
        }
        std::transform(surface.begin(), surface.end(), surface.begin(), through);

        for (const double down : {-kProbe, kProbe}) {
            Quartic row;
            std::transform(surface.begin(), surface.end(), row.begin(),
                           [down](const Quartic &terms) { return valueOf(terms, down); });
            for (const double across : {-kProbe, kProbe}) {
                const std::optional<Point> place = placeAt(block, across, down);
                if (!place || !isWithin(*place - valueOf(row, across), kBlockTolerance))
                    return std::nullopt;
            }
        }
        return surface;
    }

    void addTiles(const Rect &block, const Surface &surface)
    {
        const Rect visible = visiblePart(block);
        for (int y = visible.y; y < visible.y + visible.height; y += kTileHeight) {
            const Strip strip(surface, {y, kTileHeight, block.y, block.height});
            for (int x = visible.x; x < visible.x + visible.width; x += kTileWidth) {
                const Rect area{x, y, kTileWidth, kTileHeight};
                int level = 0;
                while (level < Tile::kListed && !addCells(area, level, block, surface, strip))
                    level++;
                if (level == Tile::kListed)
                    addListedTile(area);
            }
        }
    }

    // Returns false if the cells of this level are too coarse.
    bool addCells(const Rect &area, int level, const Rect &block, const Surface &surface,
                  const Strip &whole)
    {
        const size_t start = mesh_.numbers.size();
        const Size cell{kTileWidth >> level, kTileHeight >> level};
        Summary summary;
        for (int y = area.y; y < area.y + area.height; y += cell.height) {
            const Strip strip =
                level == 0 ? whole : Strip(surface, {y, cell.height, block.y, block.height});
            for (int x = area.x; x < area.x + area.width; x += cell.width) {
                if (!addCell(strip, {x, cell.width, block.x, block.width}, cell, summary)) {
                    mesh_.numbers.resize(start);
                    return false;
                }
            }
        }
        finishTile(area, start, level, summary);
        return true;
    }

    bool addCell(const Strip &strip, const Part &columns, Size cell, Summary &summary)
    {
        Point error = strip.error;
        std::array<Quadratic, 3> terms; // The first index is the power along y.
        for (size_t power = 0; power < terms.size(); power++)
            terms[power] = columns.narrow(strip.terms[power], error);
        // A cell has no product of the two squares, so their sum stands in.
        const Point product = std::exchange(terms[2][2], {});
        terms[0][0] = terms[0][0] - 0.25 * product;
        terms[0][2] = terms[0][2] + 0.5 * product;
        terms[2][0] = terms[2][0] + 0.5 * product;
        error = error + 0.25 * sizeOf(product);

        Point radius = error - sizeOf(terms[0][0]);
        for (const Quadratic &row : terms)
            radius = radius + sizeOf(row[0]) + sizeOf(row[1]) + sizeOf(row[2]);
        summary.bounds.include(terms[0][0], radius);
        summary.across = summary.across + 2.0 * cell.height / kTileSamples * terms[0][1];
        summary.down = summary.down + 2.0 * cell.width / kTileSamples * terms[1][0];
        if (!isWithin(error, kCellTolerance) || !isWithin(sizeOf(terms[0][0]) + radius, kFarthest))
            return false;

        for (Quadratic &row : terms)
            row = perSample(row, cell.width);
        std::array<int32_t, size_t{2} * kCellTerms> numbers;
        for (int across = 0; across < 3; across++) {
            const Quadratic down =
                perSample({terms[0][across], terms[1][across], terms[2][across]}, cell.height);
            for (int index = across; index < kCellTerms; index += 3) {
                numbers[index] = toFixed(down[index / 3].x);
                numbers[kCellTerms + index] = toFixed(down[index / 3].y);
            }
        }
        mesh_.numbers.insert(mesh_.numbers.end(), numbers.begin(), numbers.end());
        return true;
    }

    // Returns false if a few points show that all of an area is background.
    bool mayShowPicture(const Rect &area) const
    {
        Bounds bounds;
        for (const double down : kNodes) {
            for (const double across : kNodes) {
                if (const std::optional<Point> place = placeAt(area, across, down))
                    bounds.include(*place);
            }
        }
        // The map may bulge between those points.
        if (bounds.least.x <= bounds.most.x)
            bounds.include(0.5 * (bounds.least + bounds.most), 0.6 * (bounds.most - bounds.least));
        return coverOf(bounds) != Tile::Background;
    }

    void addListedTile(const Rect &area)
    {
        const Rect visible = visiblePart(area);
        if (!mayShowPicture(visible))
            return;
        const size_t start = mesh_.numbers.size();
        mesh_.numbers.resize(start + size_t{2} * kTileSamples, kNowhere);
        Summary summary;
        std::array<int, 2> moves{};
        std::array<std::optional<Point>, kTileWidth> above;
        for (int row = 0; row < visible.height; row++) {
            for (int column = 0; column < visible.width; column++) {
                std::optional<Point> place =
                    warp_.toInput(layout_.toWarped(area.x + column + 0.5, area.y + row + 0.5));
                if (place && !(isWithin(*place, kFarthest) &&
                               mesh_.shows(toFixed(place->x), toFixed(place->y))))
                    place.reset();
                const bool follows = column > 0 && above[column - 1];
                const std::optional<Point> over = std::exchange(above[column], place);
                summary.hasGaps |= !place;
                if (!place)
                    continue;
                int32_t *numbers = &mesh_.numbers[start + size_t{1} * row * kTileWidth + column];
                numbers[0] = toFixed(place->x);
                numbers[kTileSamples] = toFixed(place->y);
                summary.bounds.include(*place);
                if (follows)
                    summary.across = summary.across + (*place - above[column - 1].value());
                summary.down = summary.down + (*place - over.value_or(*place));
                moves = {moves[0] + follows, moves[1] + !!over};
            }
        }
        summary.across = 1.0 / std::max(moves[0], 1) * summary.across;
        summary.down = 1.0 / std::max(moves[1], 1) * summary.down;
        finishTile(area, start, Tile::kListed, summary);
    }

    Tile::Cover coverOf(const Bounds &bounds) const
    {
        constexpr double kMargin = 0.25;
        const auto [width, height] = layout_.picture;
        const auto [least, most] = bounds;
        if (most.x < -kMargin || most.y < -kMargin || least.x > width + kMargin ||
            least.y > height + kMargin)
            return Tile::Background;
        const bool inside = least.x > kMargin && least.y > kMargin && most.x < width - kMargin &&
                            most.y < height - kMargin;
        return inside ? Tile::Picture : Tile::Mixed;
    }

    // Returns how many samples are averaged over such a move, and sets the step between them.
    uint8_t spread(Point move, int16_t *step) const
    {
        if (!layout_.spacing)
            return 1;
        const Point samples{move.x / layout_.spacing->width, move.y / layout_.spacing->height};
        const double half = std::sqrt(samples.x * samples.x + samples.y * samples.y) / 2 - 1e-3;
        if (half <= 1)
            return 1;
        const double count = std::min<double>(std::ceil(half), kMostAveraged);
        const auto rounded = [&](double length) {
            return static_cast<int16_t>(std::lround(std::clamp<double>(
                length * kWholeLookup / count, -INT16_MAX / 2.0, INT16_MAX / 2.0)));
        };
        step[0] = rounded(move.x);
        step[1] = rounded(move.y);
        return static_cast<uint8_t>(count);
    }

    void finishTile(const Rect &area, size_t start, int level, const Summary &summary)
    {
        const Tile::Cover cover = coverOf(summary.bounds);
        if (cover == Tile::Background) {
            mesh_.numbers.resize(start);
            return;
        }
        Tile &tile =
            mesh_
                .tiles[size_t{1} * (area.y / kTileHeight) * mesh_.size.width + area.x / kTileWidth];
        tile.start = static_cast<int32_t>(start);
        tile.level = static_cast<uint8_t>(level);
        tile.cover = summary.hasGaps ? Tile::Mixed : cover;
        tile.across = spread(summary.across, &tile.steps[0]);
        tile.down = spread(summary.down, &tile.steps[2]);
        mesh_.averages |= tile.count() > 1;
        const Point footprint = 0.5 * (sizeOf(summary.across) + sizeOf(summary.down));
        reach_.include(summary.bounds.least, footprint);
        reach_.include(summary.bounds.most, footprint);
    }

    const Warp &warp_;
    const Mesh::Layout &layout_;
    Mesh &mesh_;
    Bounds reach_;
};

} // namespace

AxisLookup::AxisLookup(const Field &field, int begin, int length, bool nearest)
    : shift(kPlaceBits - kLookupBits + __builtin_ctz(field.spacing())),
      mask(nearest ? -kWholeLookup : -1), step(field.step), parity(field.parity)
{
    bias = toFixed(begin - field.origin) + (-mask << shift) / 2;
    std::tie(lowest, highest) = field.limits(begin, length);
}

Mesh::Mesh(const Warp &warp, const Layout &layout)
    : size{divideUp(layout.grid.width, kTileWidth), divideUp(layout.grid.height, kTileHeight)},
      slack(layout.slack), limits{(layout.picture.width << kPlaceBits) + 2 * slack,
                                  (layout.picture.height << kPlaceBits) + 2 * slack},
      tiles(size.area())
{
    // The tiles that are all background share the first cell.
    numbers.reserve((tiles.size() + 1) * 2 * kCellTerms);
    numbers.resize(size_t{2} * kCellTerms);
    numbers[0] = numbers[kCellTerms] = kNowhere;

    MeshBuilder builder(warp, layout, *this);
    for (int y = 0; y < layout.grid.height; y += kFirstBlock.height) {
        for (int x = 0; x < layout.grid.width; x += kFirstBlock.width)
            builder.addBlock({x, y, kFirstBlock.width, kFirstBlock.height});
    }
    reach = builder.reach();
}

} // namespace clvideo::chain
