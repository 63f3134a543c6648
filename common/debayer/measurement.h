// SPDX-License-Identifier: LGPL-2.1-or-later
// Measures a raw frame's colour and brightness on a sparse grid. The samples are gathered wherever
// the frame is, and are always added up on the host. So the result is the same on every backend.
#pragma once

#include "debayer/arithmetic.h"

namespace clvideo::debayer {

// The cells of 2x2 pixels that are measured. kernels/debayer/gather.cl finds the same cells.
struct SampleGrid {
    // A dense grid has up to 64x48 cells, and the other kind has a quarter of that.
    SampleGrid(const Rect &area, bool dense);

    // The grid is staggered, so that it does not miss vertical stripes between its columns. That
    // leaves some lines without their last cell.
    int cellX(int line, int column) const { return line % stepX + column * stepX; }
    int cellY(int line) const { return stepY / 2 + line * stepY; }
    bool has(int line, int column) const { return cellX(line, column) < picture.width / 2; }

    Rect picture;
    int stepX;
    int stepY;
    int columns;
    int lines;
};

// The four raw samples of each cell of a grid, row by row.
using GridSamples = std::vector<std::array<uint16_t, 4>>;

void gatherSamples(const HostImage &in, const RawFormat &format, const SampleGrid &grid,
                   GridSamples &samples);

struct Measurement {
    // This is the mean of each Color after levels and shading, as a part of full scale.
    std::array<double, 3> means{};
    double clipped = 0; // This is the part of the samples that is at the white level.
    // These are the gains that bring red and blue to the level of green. Clipped cells say nothing
    // about the light, so they are left out. There are no gains if no cell is usable.
    std::optional<std::array<double, 3>> balance;
};

// `shading` may be null.
Measurement measure(const SampleGrid &grid, const GridSamples &samples, Pattern pattern,
                    Levels levels, const ShadingTable *shading);

} // namespace clvideo::debayer
