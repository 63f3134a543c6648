// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "match/query.h"

namespace clvideo::match {

// A block is a square of positions. Its side is a power of two up to kCell, and its corner is a
// multiple of its side.
struct Block {
    Block(double blockScore, int left, int top, int blockSide)
        : score(blockScore), x(static_cast<uint16_t>(left)), y(static_cast<uint16_t>(top)),
          side(static_cast<uint16_t>(blockSide))
    {
    }

    double score;
    uint16_t x;
    uint16_t y;
    uint16_t side;
};

// Selects one pattern's hits from best to worst, with the same result as an exhaustive search. The
// caller gives it upper bounds for blocks, and refines only those blocks that could hold the next
// hit. Any bounds give the same hits, as long as none is too low.
//
// A position is *free* if no hit so far overlaps it too much.
class Selector {
public:
    void start(const Query &query, const Pattern &pattern, double minScore);

    // Declares that no position in the block has a higher score than block.score.
    void addBound(Block block);
    // Adds a bound for every cell, in raster order. The array must stay valid until all hits are
    // taken.
    void addCellBounds(const float *bounds);
    // Declares that every position in the block has exactly block.score.
    void addExact(Block block);
    // These are the scores of a cell's positions, row by row. Only those of free positions are
    // read.
    using CellScores = std::array<double, kCellPositions>;
    void addCell(int left, int top, const CellScores &scores);

    // Takes hits until a bound could beat the next one. Returns whether all hits are taken.
    bool takeHits();
    // Removes and returns the highest bound. The caller must add that block's finer bounds or exact
    // scores before it calls takeHits() again.
    std::optional<Block> takeBound();

    // Takes all hits, and calls refine(Block) for each bound that could beat the next one. It stops
    // early once cancelled() is true.
    template <typename Refine, typename Cancelled>
    void takeAllHits(const Refine &refine, const Cancelled &cancelled)
    {
        constexpr unsigned kBlocksPerCheck = 16;
        for (unsigned done = 0; !takeHits() && (done % kBlocksPerCheck != 0 || !cancelled());
             done++) {
            if (const std::optional<Block> block = takeBound())
                refine(*block);
        }
    }

    Size positions() const { return positions_; }
    // Returns the index of a position's cell, in raster order.
    int cellAt(int x, int y) const
    {
        return y / kCell * divideUp(positions_.width, kCell) + x / kCell;
    }
    // Returns a mask for the `side` positions from (x, y) to the right. Bit i is set if position i
    // is free.
    uint32_t freeBits(int x, int y, int side) const;
    // Returns the block with its corner moved to its first free position, if it has one.
    std::optional<Block> firstFree(Block block) const;

    const std::vector<Block> &hits() const { return hits_; }
    bool full() const { return hits_.size() == wanted_; }

private:
    void splitRun(Block run);
    // Splits or drops the highest bound, until it covers at most one cell and has a free position.
    void exposeBestBound();
    void addBestOfSquare(int x, int y);
    void keep(Block hit);
    // Calls use(word, bits) for the positions in covered_ that the hit rules out.
    template <typename Use>
    void forRuledOut(Block hit, const Use &use);

    Size positions_;
    double minScore_ = 0;
    size_t wanted_ = 0;
    // A hit rules out positions up to reach_[dy] columns away, dy rows above and below it.
    std::vector<int> reach_;
    int wordsPerRow_ = 0;
    std::vector<uint32_t> covered_;
    const float *cellBounds_ = nullptr;
    std::vector<Block> bounds_;
    std::vector<Block> exact_;
    std::vector<Block> hits_;

    // Most of a cell's positions are ruled out before their turn, so exact_ holds only the best of
    // each small square.
    std::vector<CellScores> cells_;
    std::vector<int> cellIndices_; // This holds each cell's index in cells_, in raster order.
};

// Appends one pattern's hits to `findings`.
void report(const Query &query, const Pattern &pattern, const std::vector<Block> &hits,
            Findings &findings);

} // namespace clvideo::match
