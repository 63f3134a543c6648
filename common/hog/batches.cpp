// SPDX-License-Identifier: LGPL-2.1-or-later
#include "hog/batches.h"

#include <algorithm>
#include <cmath>

namespace clvideo::hog {
namespace {

// Some devices take at most 65,535 work-items along an axis.
constexpr int kMaxRows = 32768;

// Appends the taps of a tile's pixels along one axis, and returns the index of the first.
int appendTaps(std::vector<int32_t> &taps, const chain::TapTable &level, int first, int count)
{
    const int start = static_cast<int>(taps.size());
    const chain::TapTable table = reflectedTaps(level, first, count);
    for (int index = 0; index < count; index++)
        taps.push_back(table.entries[index].first << 8 |
                       table.weightsOf(index)[1] >> (chain::kWeightBits - 8));
    return start;
}

void addTile(Batches &layout, const Pyramid &pyramid, int channels, const Tile &tile)
{
    Batch &batch = layout.batches.back();
    const int size = pyramid.model().cellSize;
    const chain::Resampling &level = pyramid.levels()[tile.level].resampling;
    const Rect cells = pyramid.cellsOf(tile.windows);

    TileRow row{};
    // A row loop reads a whole vector for the last pixels.
    row.pitch = roundUp(cells.width * size + 12, 4);
    row.across = appendTaps(layout.taps, level.across, cells.x * size - 1, row.pitch);
    row.down = appendTaps(layout.taps, level.down, cells.y * size - 1, cells.height * size + 2);
    row.acrossFirst = level.acrossFirst;
    batch.tiles.push_back(tile);
    batch.firstScores.push_back(batch.scoreCount);
    batch.rowCount += cells.height;
    batch.pitch = std::max(batch.pitch, row.pitch);
    batch.blockColumns = std::max(batch.blockColumns, cells.width - 1);

    for (int y = 0; y < cells.height; y++, row.down += size) {
        const bool last = y + 1 == cells.height;
        row.pixels = batch.pixelBytes;
        row.pixelRows = last ? size + 2 : size;
        row.blocks = batch.blockQuads;
        row.blockColumns = last ? 0 : cells.width - 1;
        row.scores = batch.scoreCount;
        row.windowRows =
            y % kScoreRows == 0 ? std::clamp(tile.windows.height - y, 0, kScoreRows) : 0;
        row.windowColumns = row.windowRows == 0 ? 0 : tile.windows.width;
        layout.rows.push_back(row);
        batch.pixelBytes += row.pixelRows * channels * row.pitch;
        batch.blockQuads += row.blockColumns * pyramid.model().bins;
        batch.scoreCount += row.windowRows * row.windowColumns;
    }
}

} // namespace

Candidate Batch::candidateAt(int index, float score) const
{
    const auto first = std::upper_bound(firstScores.begin(), firstScores.end(), index) - 1;
    const auto &[level, windows] = tiles[first - firstScores.begin()];
    const int offset = index - *first;
    return {level, windows.x + offset % windows.width, windows.y + offset / windows.width, score};
}

Batches::Batches(const Pyramid &pyramid, int channels, size_t budget)
{
    const Model &model = pyramid.model();
    // A cell has its pixels, a block, a score, and at worst a candidate of two words.
    const size_t cellBytes = size_t{1} * channels * model.cellSize * model.cellSize +
                             (model.blockLength() + 3) * sizeof(float);
    const int maxCells = static_cast<int>(budget / cellBytes);
    const int side = static_cast<int>(std::sqrt(maxCells));
    // Smaller tiles than these would spend most of their time on the cells that they share.
    const auto windowsAlong = [&](int blocks) { return std::max(side - blocks, blocks); };

    int cellsUsed = 0;
    for (const Tile &tile :
         pyramid.tiles(windowsAlong(model.blocksX()), windowsAlong(model.blocksY()))) {
        const Rect cells = pyramid.cellsOf(tile.windows);
        const int count = cells.width * cells.height;
        if (batches.empty() || cellsUsed + count > maxCells ||
            batches.back().rowCount + cells.height > kMaxRows) {
            batches.emplace_back().firstRow = static_cast<int>(rows.size());
            cellsUsed = 0;
        }
        cellsUsed += count;
        addTile(*this, pyramid, channels, tile);
    }
}

std::vector<float> deviceWeights(const Model &model)
{
    std::vector<float> weights;
    const auto appendBin = [&](int x, int y, int bin) {
        const bool inside = y >= 0 && y < model.blocksY();
        for (int cell = 0; cell < 4; cell++)
            weights.push_back(inside ? model.weightsOf(x, y)[cell * model.bins + bin] : 0);
    };
    for (int row = 0; row < model.blocksY() + kScoreRows - 1; row++) {
        for (int bin = 0; bin < model.bins; bin++) {
            for (int x = 0; x < model.blocksX(); x++) {
                for (int window = 0; window < kScoreRows; window++)
                    appendBin(x, row - window, bin);
            }
        }
    }
    return weights;
}

} // namespace clvideo::hog
