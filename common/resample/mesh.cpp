// SPDX-License-Identifier: LGPL-2.1-or-later
// The warp is asked for only a few points of each large block of tiles. Their polynomial then gives
// the block's cells, which makes a new view cheap enough for every frame.
#include "resample/mesh.h"

#include "resample/mesh_polynomials.h"

#include <cstring>
#include <set>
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

// The upright box around some places.
struct Bounds {
    void include(Pair centre, Pair radius = Pair{})
    {
        least = centre - radius < least ? centre - radius : least;
        most = centre + radius > most ? centre + radius : most;
    }

    Pair least = {HUGE_VAL, HUGE_VAL};
    Pair most = {-HUGE_VAL, -HUGE_VAL};
};

// What is known of a tile while it is made.
struct Summary {
    Bounds bounds;
    bool hasGaps = false;
    // These are the mean moves from one sample to the next.
    Pair across{};
    Pair down{};
};

// Returns the low 32 bits of the rounded number. Adding this constant leaves them in a double's.
int32_t toFixed(double pixels)
{
    const double shifted = pixels * (1 << kPlaceBits) + 0x1.8p52;
    uint64_t bits = 0;
    std::memcpy(&bits, &shifted, sizeof bits);
    return static_cast<int32_t>(bits);
}

class MeshBuilder {
public:
    MeshBuilder(const Warp &warp, const Mesh::Layout &layout, Mesh &mesh)
        : warp_(warp), layout_(layout), mesh_(mesh)
    {
        if (layout.spacing)
            perPixel_ = Pair{1.0 / layout.spacing->width, 1.0 / layout.spacing->height};
    }

    void addBlock(const Rect &block)
    {
        if (visiblePart(block).empty())
            return;
        if (const std::optional<Surface> surface = fit(block)) {
            addTiles(block, *surface);
        } else if (block.width == kTileWidth) {
            addDoubtfulTile(block);
        } else {
            const int width = block.width / 2;
            const int height = block.height / 2;
            for (int quarter = 0; quarter < 4; quarter++)
                addBlock(
                    {block.x + quarter % 2 * width, block.y + quarter / 2 * height, width, height});
        }
    }

    // The picture may reach between the points that were tried. So a doubtful tile is listed if it
    // has the picture's centre, or touches a tile that shows the picture.
    void settleDoubts()
    {
        std::vector<std::pair<int, int>> pending;
        const auto settle = [&](int column, int row) {
            if (doubtful_.erase({column, row}) == 0)
                return;
            addListedTile({column * kTileWidth, row * kTileHeight, kTileWidth, kTileHeight});
            pending.emplace_back(column, row);
        };
        if (doubtful_.empty())
            return;
        if (const std::optional<Point> centre =
                warp_.fromInput({layout_.picture.width / 2.0, layout_.picture.height / 2.0})) {
            if (const Point own = layout_.toWarped.inverse()(*centre);
                isWithin(pairOf(own), kMaxDimension))
                settle(static_cast<int>(own.x) / kTileWidth, static_cast<int>(own.y) / kTileHeight);
        }
        for (int index = 0; index < static_cast<int>(mesh_.tiles.size()); index++)
            pending.emplace_back(index % mesh_.size.width, index / mesh_.size.width);
        while (!pending.empty()) {
            const auto [column, row] = pending.back();
            pending.pop_back();
            for (int around = 0; around < 9 && mesh_.tileAt(column, row).cover != Tile::Background;
                 around++)
                settle(column + around % 3 - 1, row + around / 3 - 1);
        }
    }

    Rect reach() const
    {
        // The taps of subsampled chroma in one field lie furthest from their place.
        constexpr double kTapReach = 16;
        const auto whole = [](double pixels, int limit) {
            return static_cast<int>(std::clamp(pixels, -kTapReach, limit + kTapReach));
        };
        const auto [width, height] = layout_.picture;
        const int x = whole(reach_.least[0] - kTapReach, width);
        const int y = whole(reach_.least[1] - kTapReach, height);
        return {x, y, whole(reach_.most[0] + kTapReach, width) - x,
                whole(reach_.most[1] + kTapReach, height) - y};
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
                places[column] = pairOf(*place);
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
                if (!place || !isWithin(pairOf(*place) - valueOf(row, across), kBlockTolerance))
                    return std::nullopt;
            }
        }
        return surface;
    }

    void addTiles(const Rect &block, const Surface &surface)
    {
        const Rect visible = visiblePart(block);
        const Pair unit = {1.0 / block.width, 1.0 / block.height};
        for (int y = visible.y; y < visible.y + visible.height; y += kTileHeight) {
            const Strip strip(surface, {y - block.y, kTileHeight, unit[1]});
            for (int x = visible.x; x < visible.x + visible.width; x += kTileWidth) {
                const Rect area{x, y, kTileWidth, kTileHeight};
                const auto stripAt = [&](int top, int height) {
                    return Strip(surface, {top - block.y, height, unit[1]});
                };
                const auto partAt = [&](int left, int width) {
                    return Part(left - block.x, width, unit[0]);
                };
                if (!addCells<0>(
                        area, [&](int, int) -> const Strip & { return strip; }, partAt) &&
                    !addCells<1>(area, stripAt, partAt) && !addCells<2>(area, stripAt, partAt))
                    addDoubtfulTile(area);
            }
        }
    }

    // Returns false if the cells of this level are too coarse.
    template <int Level, typename StripAt, typename PartAt>
    bool addCells(const Rect &area, const StripAt &stripAt, const PartAt &partAt)
    {
        const size_t start = mesh_.numbers.size();
        Summary summary;
        for (int y = 0; y < kTileHeight; y += kTileHeight >> Level) {
            const Strip &strip = stripAt(area.y + y, kTileHeight >> Level);
            for (int x = 0; x < kTileWidth; x += kTileWidth >> Level) {
                if (!addCell<Level>(strip, partAt(area.x + x, kTileWidth >> Level), summary)) {
                    mesh_.numbers.resize(start);
                    return false;
                }
            }
        }
        finishTile(area, start, Level, summary);
        return true;
    }

    template <int Level>
    bool addCell(const Strip &strip, const Part &columns, Summary &summary)
    {
        constexpr Size kCell{kTileWidth >> Level, kTileHeight >> Level};
        Pair error = strip.error;
        std::array<Quadratic, 3> terms; // The first index is the power along y.
        for (size_t power = 0; power < terms.size(); power++)
            terms[power] = columns.narrow(strip.terms[power], error);
        // A cell has no product of the two squares, so their sum stands in.
        const Pair product = std::exchange(terms[2][2], Pair{});
        terms[0][0] -= 0.25 * product;
        terms[0][2] += 0.5 * product;
        terms[2][0] += 0.5 * product;
        error += 0.25 * sizeOf(product);

        Pair radius = error - sizeOf(terms[0][0]);
        for (const Quadratic &row : terms)
            radius += sizeOf(row[0]) + sizeOf(row[1]) + sizeOf(row[2]);
        summary.bounds.include(terms[0][0], radius);
        summary.across += 2.0 * kCell.height / kTileSamples * terms[0][1];
        summary.down += 2.0 * kCell.width / kTileSamples * terms[1][0];
        if (!isWithin(error, kCellTolerance) || !isWithin(sizeOf(terms[0][0]) + radius, kFarthest))
            return false;

        for (Quadratic &row : terms)
            row = perSample(row, kCell.width);
        std::array<int32_t, size_t{2} * kCellTerms> numbers;
        for (int across = 0; across < 3; across++) {
            const Quadratic down =
                perSample({terms[0][across], terms[1][across], terms[2][across]}, kCell.height);
            for (int index = across; index < kCellTerms; index += 3) {
                numbers[index] = toFixed(down[index / 3][0]);
                numbers[kCellTerms + index] = toFixed(down[index / 3][1]);
            }
        }
        mesh_.numbers.insert(mesh_.numbers.end(), numbers.begin(), numbers.end());
        return true;
    }

    std::optional<Point> shownAt(Point point) const
    {
        const std::optional<Point> place = warp_.toInput(layout_.toWarped(point));
        const bool shows = place && isWithin(pairOf(*place), kFarthest) &&
                           mesh_.shows(toFixed(place->x), toFixed(place->y));
        return shows ? place : std::nullopt;
    }

    // Most tiles with no polynomial are all background, so they are listed only if one of a few
    // points comes near the picture.
    void addDoubtfulTile(const Rect &area)
    {
        const Rect visible = visiblePart(area);
        const Point centre{layout_.picture.width / 2.0, layout_.picture.height / 2.0};
        for (int point = 0; point < 8; point++) {
            const std::optional<Point> place =
                placeAt(visible, point % 4 / 2.0 - 0.75, point < 4 ? -0.5 : 0.5);
            if (place && isWithin(pairOf(*place - centre), 2 * std::max(centre.x, centre.y)))
                return addListedTile(area);
        }
        // The picture may also come in from the grid's edge.
        for (int y = visible.y; y < visible.y + visible.height; y++) {
            const bool onEdge = y == 0 || y == layout_.grid.height - 1;
            for (int x = visible.x; x < visible.x + visible.width; x++) {
                if ((onEdge || x == 0 || x == layout_.grid.width - 1) &&
                    shownAt({x + 0.5, y + 0.5}))
                    return addListedTile(area);
            }
        }
        doubtful_.insert({area.x / kTileWidth, area.y / kTileHeight});
    }

    void addListedTile(const Rect &area)
    {
        const Rect visible = visiblePart(area);
        const size_t start = mesh_.numbers.size();
        mesh_.numbers.resize(start + size_t{2} * kTileSamples, kNowhere);
        Summary summary;
        std::array<int, 2> moves{};
        std::array<std::optional<Point>, kTileWidth> above;
        for (int row = 0; row < visible.height; row++) {
            for (int column = 0; column < visible.width; column++) {
                const std::optional<Point> place =
                    shownAt({area.x + column + 0.5, area.y + row + 0.5});
                const bool follows = column > 0 && above[column - 1];
                const std::optional<Point> over = std::exchange(above[column], place);
                summary.hasGaps |= !place;
                if (!place)
                    continue;
                int32_t *numbers = &mesh_.numbers[start + size_t{1} * row * kTileWidth + column];
                numbers[0] = toFixed(place->x);
                numbers[kTileSamples] = toFixed(place->y);
                summary.bounds.include(pairOf(*place));
                if (follows)
                    summary.across += pairOf(*place - above[column - 1].value());
                summary.down += pairOf(*place - over.value_or(*place));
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
        if (most[0] < -kMargin || most[1] < -kMargin || least[0] > width + kMargin ||
            least[1] > height + kMargin)
            return Tile::Background;
        const bool inside = least[0] > kMargin && least[1] > kMargin && most[0] < width - kMargin &&
                            most[1] < height - kMargin;
        return inside ? Tile::Picture : Tile::Mixed;
    }

    // Returns how many samples are averaged over such a move, and sets the step between them.
    uint8_t spread(Pair move, int16_t *step) const
    {
        const Pair samples = move * perPixel_;
        const double square = samples[0] * samples[0] + samples[1] * samples[1];
        if (square <= 4)
            return 1;
        // Rounding must not take an exact ratio to the next count.
        const double count =
            std::min<double>(std::ceil(std::sqrt(square) / 2 - 1e-3), kMostAveraged);
        const auto rounded = [&](double length) {
            return static_cast<int16_t>(std::lround(std::clamp<double>(
                length * kWholeLookup / count, -INT16_MAX / 2.0, INT16_MAX / 2.0)));
        };
        step[0] = rounded(move[0]);
        step[1] = rounded(move[1]);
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
        const Pair footprint = 0.5 * (sizeOf(summary.across) + sizeOf(summary.down));
        reach_.include(summary.bounds.least, footprint);
        reach_.include(summary.bounds.most, footprint);
    }

    const Warp &warp_;
    const Mesh::Layout &layout_;
    Mesh &mesh_;
    Pair perPixel_{}; // These are the samples that are read for each pixel, or 0 if none are
                      // averaged.
    Bounds reach_;
    std::set<std::pair<int, int>> doubtful_; // These are columns and rows of tiles.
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
    builder.settleDoubts();
    reach = builder.reach();
}

} // namespace clvideo::chain
