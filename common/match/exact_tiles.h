// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "match/planes.h"
#include "match/tiling.h"

namespace clvideo::match {

// One pattern's exact merits for whole tiles, from transforms in double precision. Bounds cannot
// tell near ties apart, and a blank wall or a test pattern has one at every position. So once
// single windows have cost as much as their tile would, the tile is done.
class ExactTiles {
public:
    ExactTiles(Method method, const Planes &frame, const Pattern &pattern, const Group &group);

    // The merits from (x, y) to the right edge of its cell. Null until its tile is done.
    const double *merits(int x, int y) const;
    // The window at (x, y) has been summed alone.
    void charge(int x, int y);

private:
    struct Tile {
        int64_t spent = 0;
        std::vector<double> merits;
    };

    size_t indexOf(int x, int y) const
    {
        return size_t{1} * (y / step_.height) * across_ + x / step_.width;
    }
    void correlate(Rect area);
    void score(Rect area, std::vector<double> &merits) const;

    const Method method_;
    const Planes &frame_;
    const Pattern &pattern_;
    const Size tile_;
    const Size step_;
    const int across_;
    const size_t count_;

    // All are empty until they are needed.
    std::vector<Tile> tiles_;
    int done_ = 0;
    std::vector<CornerPair> corners_;
    std::vector<std::vector<double>> spectra_; // One for each two channels.
    std::vector<double> grid_;
    std::vector<double> spectrum_;
    std::vector<double> total_;
};

} // namespace clvideo::match
