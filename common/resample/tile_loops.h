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
        return {frame.row(view.plane, lookup.y.parity), plane.stride * lookup.y.step, view.layout,
                &lookup};
    }

    const uint8_t *words; // This is the first row of the field.
    int stride;
    WordLayout layout;
    const Lookup *lookup;

    // These return the bytes to a sample's right taps and to its lower ones. A picture that is one
    // sample wide or high has no others.
    int right() const { return lookup->x.highest > lookup->x.lowest ? layout.bytes() : 0; }
    int below() const { return lookup->y.highest > lookup->y.lowest ? stride : 0; }
};

// The bytes of a weight are the left taps', the right taps', and then the lower taps' as a negative
// fraction of 15 bits.
constexpr int kDownShift = 31 - kLookupBits;

// What lies between the steps. Each array has an entry for each sample, row by row.
struct alignas(kCacheLine) TileScratch {
    std::array<int32_t, kTileSamples> x;
    std::array<int32_t, kTileSamples> y;
    std::array<int32_t, kTileSamples> offsets;
    std::array<int32_t, kTileSamples + kRowSpare> weights;
    int32_t corner; // The offsets count from this byte of the source.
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

// These two fill the rest of the scratch with the source's taps. The first takes the places, plus
// an offset. The second needs none, and returns false unless the tile is one cell inside the
// picture.
void locatePlaces(const TileSource &source, std::array<uint32_t, 2> offset, RowRange rows,
                  TileScratch &scratch);
bool locateCell(const Mesh &mesh, const Tile &tile, const TileSource &source,
                std::array<uint32_t, 2> offset, RowRange rows, TileScratch &scratch);

// Blends those taps, and writes the channels that have a row.
void blendTaps(const TileSource &source, RowRange rows, const TileScratch &scratch,
               const Row &channels, ptrdiff_t pitch);
// Writes whole words instead. `filler` has bits that are set in each four bytes. It returns false
// if there is no such loop for the source, or for this processor.
bool blendTaps(const TileSource &source, RowRange rows, const TileScratch &scratch,
               TileTarget<uint8_t> out, uint32_t filler);

// These do all that in one, and sooner. They return false unless the source has single
// bytes, and the tile is one cell, which lies inside the picture and reduces it only a little.
bool sampleWindows(const Mesh &mesh, const Tile &tile, const TileSource &source, RowRange rows,
                   TileTarget<Sample> out);
bool sampleWindows(const Mesh &mesh, const Tile &tile, const TileSource &source, RowRange rows,
                   TileTarget<uint8_t> out);

} // namespace clvideo::chain
