// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "match/planes.h"
#include "match/tiling.h"

namespace clvideo::match {

// Computes one pattern's exact scores for whole tiles, with FFTs in double precision. Bounds cannot
// separate near ties, and a blank wall or a test pattern has one at every position. So a whole tile
// is computed as soon as its single windows have cost as much as the tile would.
class ExactTiles {
public:
    ExactTiles(Method method, const Planes &frame, const Pattern &pattern, const Group &group);

    // Returns the scores from (x, y) to the right edge of its cell, or null if its tile is not
    // computed.
    const double *scores(int x, int y) const;
    // Records that the window at (x, y) was summed alone, and computes its tile if that is now
    // cheaper.
    void recordWindow(int x, int y);

private:
    struct Tile {
        int64_t samplesSummed = 0;
        std::vector<double> scores;
    };

    size_t indexOf(int x, int y) const
    {
        return size_t{1} * (y / step_.height) * across_ + x / step_.width;
    }
    void correlate(Rect area);
    void scoreTile(Rect area, std::vector<double> &scores) const;

    const Method method_;
    const Planes &frame_;
    const Pattern &pattern_;
    const Size tile_;
    const Size step_;
    const int across_;
    const size_t count_;

    // These members are empty until they are needed.
    std::vector<Tile> tiles_;
    int done_ = 0;
    std::vector<CornerPair> corners_;
    std::vector<std::vector<double>> spectra_; // There is one for each pair of channels.
    std::vector<double> grid_;
    std::vector<double> spectrum_;
    std::vector<double> total_;
};

} // namespace clvideo::match
