// SPDX-License-Identifier: LGPL-2.1-or-later
// A warp, as integers from which every backend finds the same place in the input for each sample
// of one grid of the output. The SIMD code and the kernels do exactly what is defined here.
//
// The grid is cut into tiles, and a tile into 1, 4 or 16 cells. In a cell, each coordinate of the
// place is a polynomial. Where no such cells are close enough, as at a horizon, a tile lists the
// place of each sample.
//
// A place counts pixels from the corner of the input's picture, with 16 bits of fraction. All its
// sums wrap around. A sample whose place is outside the picture shows the background.
#pragma once

#include "image/size.h"
#include "image/warp.h"
#include "resample/field.h"

namespace clvideo::chain {

constexpr int kPlaceBits = 16;
// The taps' weights have this many bits along each axis. A sample is the sum of the four products
// of working samples and weights, rounded once.
constexpr int kLookupBits = 6;
constexpr int kWholeLookup = 1 << kLookupBits;

constexpr int kTileWidth = 32;
constexpr int kTileHeight = 16;
constexpr int kTileSamples = kTileWidth * kTileHeight;

// Takes one coordinate of a place to the samples of one grid of the input.
struct AxisLookup {
    AxisLookup() = default;
    // The picture has these pixels of the stored frame.
    AxisLookup(const Field &field, int begin, int length, bool nearest);

    // The result has kLookupBits of fraction, and counts the samples of the field.
    int operator()(uint32_t place) const
    {
        return std::clamp(static_cast<int32_t>(place + bias) >> shift & mask, lowest << kLookupBits,
                          highest << kLookupBits);
    }

    int32_t bias = 0;
    int shift = 0;
    int mask = -1;
    int lowest = 0;
    int highest = 0;
    // These take a sample of the field to the stored one.
    int step = 1;
    int parity = 0;
};

struct Lookup {
    int components = 0; // These are bits. With none, the grid is only read for its alpha.
    AxisLookup x;
    AxisLookup y;
};

// This has the layout of an int4 in the kernels.
struct Tile {
    // A tile of this level has the x of each place, row by row, and then each y.
    static constexpr int kListed = 3;
    enum Cover : uint8_t { Background, Mixed, Picture };

    int count() const { return across * down; }
    // Returns how far one of the samples that are averaged lies from their place.
    std::array<uint32_t, 2> offset(int index) const
    {
        const int column = 2 * (index % across) + 1 - across;
        const int row = 2 * (index / across) + 1 - down;
        const auto along = [&](int axis) {
            return static_cast<uint32_t>(column * steps[axis] + row * steps[2 + axis])
                   << (kPlaceBits - kLookupBits - 1);
        };
        return {along(0), along(1)};
    }

    int32_t start = 0; // This is an index into the mesh's numbers.
    uint8_t level = 0; // The tile is halved this often along each axis.
    // This many samples are averaged along each axis of the output. A half rounds up.
    uint8_t across = 1;
    uint8_t down = 1;
    Cover cover = Background;
    // These are x and y from one of them to the next, across and down, with kLookupBits of
    // fraction.
    std::array<int16_t, 4> steps{};
};

// A cell has this many terms for x, and then for y. Columns i and rows j count from the sample
// after its centre, and q(n) is n (n + 1) / 2. The terms multiply 1, i, q(i), j, i j, q(i) j, q(j)
// and i q(j).
constexpr int kCellTerms = 8;

struct Mesh {
    // Says what a mesh is made for.
    struct Layout {
        Size grid;
        AffineMap toWarped; // This takes the grid's points, where sample 0 spans 0 to 1.
        Size picture;
        // A place this far outside the picture is still in it.
        int32_t slack = 0;
        // These are the pixels between the samples that are read, along x and y. With none, no
        // samples are averaged.
        std::optional<Size> spacing;
    };

    // The places are within 1/16 pixel of the warp's, even after the lookup has rounded them.
    Mesh(const Warp &warp, const Layout &layout);

    const Tile &tileAt(int column, int row) const
    {
        return tiles[size_t{1} * row * size.width + column];
    }
    bool shows(uint32_t x, uint32_t y) const
    {
        return x + slack < limits[0] && y + slack < limits[1];
    }

    Size size; // This counts tiles.
    uint32_t slack;
    std::array<uint32_t, 2> limits;
    std::vector<Tile> tiles;
    std::vector<int32_t> numbers;
    Rect reach; // The taps need no other pixels of the picture.
    bool averages = false;
    // The caller fills these in, for each grid of the input.
    std::array<Lookup, 2> lookups;
};

} // namespace clvideo::chain
