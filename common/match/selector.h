// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "match/query.h"

namespace clvideo::match {

// A square of positions, aligned to its side, which is a power of two up to kCell.
struct Block {
    Block(double blockMerit, int left, int top, int blockSide)
        : merit(blockMerit), x(static_cast<uint16_t>(left)), y(static_cast<uint16_t>(top)),
          side(static_cast<uint16_t>(blockSide))
    {
    }

    double merit;
    uint16_t x;
    uint16_t y;
    uint16_t side;
};

// Picks one pattern's hits, best first, as an exhaustive search would. It is told upper bounds for
// blocks, and asks for more only about a block that could hold the next hit. So a backend may be
// as lazy as it likes, as long as no bound is too low.
class Selector {
public:
    void start(const Query &query, const Pattern &pattern, double floor);

    // No position in the block has more merit.
    void addBound(Block block);
    // The same for every cell, in raster order. They must stay until it has settled.
    void addCellBounds(const float *bounds);
    // Every position in the block has just this merit.
    void addExact(Block block);
    // The merits of a cell's positions, row by row. Those that are not free need none.
    using CellMerits = std::array<double, kCellPositions>;
    void addCell(int left, int top, const CellMerits &merits);

    // Takes hits for as long as no bound could beat them. Returns whether it has them all.
    bool settle();
    // The most promising bound. The caller adds what it finds there before it settles again.
    std::optional<Block> takeBound();

    // Settles, calling refine(Block) for each bound that is in the way, unless it is cancelled.
    template <typename Refine, typename Cancelled>
    void settleBy(const Refine &refine, const Cancelled &cancelled)
    {
        constexpr unsigned kBlocksPerCheck = 16;
        for (unsigned done = 0; !settle() && (done % kBlocksPerCheck != 0 || !cancelled());
             done++) {
            if (const std::optional<Block> block = takeBound())
                refine(*block);
        }
    }

    Size positions() const { return positions_; }
    // The number of a position's cell, in raster order.
    int cellAt(int x, int y) const
    {
        return y / kCell * divideUp(positions_.width, kCell) + x / kCell;
    }
    // Of the `side` positions from (x, y) on, bit i is set if the i-th may still become a hit.
    uint32_t freeBits(int x, int y, int side) const;
    // The block, with its corner moved on to the first such position.
    std::optional<Block> firstFree(Block block) const;

    const std::vector<Block> &hits() const { return hits_; }
    bool full() const { return hits_.size() == wanted_; }

private:
    void splitRun(Block run);
    // Until the best bound is of a cell or less, and has a free position.
    void surfaceBound();
    void offerBestNear(int x, int y);
    void keep(Block hit);
    // Calls use(word, bits) for the positions in covered_ that the hit rules out.
    template <typename Use>
    void forRuledOut(Block hit, const Use &use);

    Size positions_;
    double floor_ = 0;
    size_t wanted_ = 0;
    // A hit rules out positions up to reach_[dy] columns away, dy rows above and below it.
    std::vector<int> reach_;
    int wordsPerRow_ = 0;
    std::vector<uint32_t> covered_;
    const float *cellBounds_ = nullptr;
    std::vector<Block> bounds_;
    std::vector<Block> exact_;
    std::vector<Block> hits_;

    // Most of a cell's positions are ruled out unseen, so only the best of each few is in exact_.
    std::vector<CellMerits> cells_;
    std::vector<int> cellPlaces_; // Of each cell that is in cells_, in raster order.
};

// Appends one pattern's hits.
void report(const Query &query, const Pattern &pattern, const std::vector<Block> &hits,
            Findings &findings);

} // namespace clvideo::match
