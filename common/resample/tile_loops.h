// SPDX-License-Identifier: LGPL-2.1-or-later
// The vector loops that sample one tile of a Mesh.
#pragma once

#include "formats/word_layout.h"
#include "image/transform.h"
#include "resample/mesh.h"

namespace clvideo::chain {

// The words of one plane that a Lookup reads.
struct TileSource {
    static TileSource of(const HostImage &frame, const ComponentView &view, const Lookup &lookup)
    {
        const PlaneShape &plane = frame.planes[view.plane];
        return {frame.row(view.plane, lookup.y.parity), plane.stride * lookup.y.step,
                plane.rowBytes, view.layout, &lookup};
    }

    const uint8_t *words; // This is the first row of the field.
    int stride;
    int rowBytes;
    WordLayout layout;
    const Lookup *lookup;

    // Returns whether the functions that take bytes can read it.
    bool hasBytes() const { return layout.depth == 8 && layout.channels != 3; }
};

// What lies between the steps. Each array has an entry for each sample, row by row.
struct alignas(kCacheLine) TileScratch {
    static constexpr int kMostWordBytes = 8;

    std::array<int32_t, kTileSamples> x;
    std::array<int32_t, kTileSamples> y;
    std::array<int32_t, kTileSamples> offsets;
    std::array<int32_t, kTileSamples + kRowSpare> weights;
    // These are the words of the upper two taps, and of the lower two.
    std::array<std::array<uint8_t, size_t{2} * kMostWordBytes * kTileSamples>, 2> taps;
    std::array<Sample, size_t{4} * kTileSamples> samples;
};

// A tile's top left sample in some output, and the distance between rows.
template <typename T>
struct TileTarget {
    T *start;
    ptrdiff_t pitch;
};

// All functions take only these rows of the tile, and all its columns.

// Fills `x` and `y`.
void findPlaces(const Mesh &mesh, const Tile &tile, RowRange rows, TileScratch &scratch);
// Returns a bit for each sample of a row that shows the background.
uint32_t findBackground(const Mesh &mesh, const TileScratch &scratch, int row);

// Samples the source at those places, plus an offset. It writes the channels that have a row.
void samplePlaces(const TileSource &source, std::array<uint32_t, 2> offset, RowRange rows,
                  TileScratch &scratch, const Row &channels, ptrdiff_t pitch);
// Does the same for bytes, and writes whole words. `filler` has bits that are set in each four
// bytes. It returns false if this processor has no such loop.
bool samplePlaces(const TileSource &source, RowRange rows, TileScratch &scratch,
                  TileTarget<uint8_t> out, uint32_t filler);

// These need no places, and are twice as fast. They return false unless the source has single
// bytes, and the tile is one cell, which lies inside the picture and reduces it only a little.
bool sampleWindows(const Mesh &mesh, const Tile &tile, const TileSource &source, RowRange rows,
                   TileTarget<Sample> out);
bool sampleWindows(const Mesh &mesh, const Tile &tile, const TileSource &source, RowRange rows,
                   TileTarget<uint8_t> out);

} // namespace clvideo::chain
