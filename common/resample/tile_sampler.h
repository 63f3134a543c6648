// SPDX-License-Identifier: LGPL-2.1-or-later
// Samples a frame by a Mesh on the CPU, a tile at a time, so that the taps stay in the cache.
#pragma once

#include "resample/tile_alpha.h"

#include <memory>

namespace clvideo::chain {

// Makes the tiles of one grid of the output, for one thread. Each function takes some of a tile's
// rows, and all its columns.
class TileSampler {
public:
    // There is a bit for each sample of each row that shows the background.
    using Marks = std::array<uint32_t, kTileHeight>;

    // Starts a frame, and allocates what it needs. The frame has rows of words in cached memory.
    // All arguments must outlive the frame.
    void begin(const Mesh &mesh, const PixelFormat &format, const HostImage &frame, bool byAlpha);

    // Writes the components that the mesh looks up. The marked samples may hold anything.
    Marks sample(const Tile &tile, RowRange rows, const Row &out, ptrdiff_t pitch);
    // Writes the tile at this column and row of samples in a frame of the input's format, whose
    // sources all have bytes. Returns false if it needs more than four taps and a rounding.
    bool write(const Tile &tile, RowRange rows, const HostImage &out, int x, int y);

private:
    struct Read {
        WordRead words;
        size_t grid;
        TileSource source;
    };

    struct Scratch {
        TileScratch loops;
        std::array<std::array<uint32_t, kTileSamples>, 4> sums;
    };

    void place(const Tile &tile, RowRange rows);
    void locate(const Tile &tile, RowRange rows, const TileSource &source,
                std::array<uint32_t, 2> offset = {});
    void average(const Tile &tile, RowRange rows, const TileSource &source, const Row &channels,
                 ptrdiff_t pitch);

    const Mesh *mesh_ = nullptr;
    std::vector<Read> reads_;
    std::optional<TileAlpha> alpha_;
    std::unique_ptr<Scratch> scratch_;
    bool placed_ = false; // The scratch has the current tile's places.
};

// Sets the marked samples in one row of a tile.
inline void fillMarked(uint32_t marks, Sample value, Sample *row)
{
    if (marks == UINT32_MAX) {
        std::fill_n(row, kTileWidth, value);
        return;
    }
    for (; marks != 0; marks &= marks - 1)
        row[__builtin_ctz(marks)] = value;
}

} // namespace clvideo::chain
