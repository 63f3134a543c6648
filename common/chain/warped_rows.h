// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "resample/tile_sampler.h"

namespace clvideo::chain {

// Gives one thread the rows of a warped grid. It makes a row of tiles at a time.
class WarpedRows {
public:
    // Starts a frame, and allocates what it needs. The arguments must outlive the frame.
    void begin(const Mesh &mesh, TileSampler &sampler);

    // Sets the mesh's components in `row`. The caller needs no rows from `end` on.
    void makeRow(int y, int end, ConstRow &row);
    // These two are for a row that has just been made.
    bool showsBackground(int y) const { return marked_[y % kTileHeight]; }
    // The samples must have room for whole tiles.
    void fillBackground(int y, Sample background, Sample *samples) const;

private:
    const Mesh *mesh_ = nullptr;
    TileSampler *sampler_ = nullptr;
    RowRange made_;
    RowSets rows_;
    std::vector<TileSampler::Marks> marks_;
    std::array<bool, kTileHeight> marked_{};
};

} // namespace clvideo::chain
