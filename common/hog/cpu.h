// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "cpu/scratch.h"
#include "hog/arithmetic.h"
#include "rows/source.h"

#include <algorithm>

namespace clvideo::hog {

// Blocks and glyphs are computed in vertical strips of this many cells, which stay in the cache.
constexpr int kStripCells = 64;

// This is the scratch memory for one thread.
struct Workspace {
    // Returns the elements that a row of pixels needs, with its two neighbours and a whole last
    // vector.
    static constexpr int pitch(int pixels) { return roundUp(pixels, 16) + 16; }
    // Returns the number of floats in a histogram that has four sums in each entry.
    static constexpr int sumsLength(int bins, int lanes = 16)
    {
        return roundUp(4 * (bins + 1), lanes);
    }
    // Returns how many cells have histograms of their columns at once. The number is even, and the
    // histograms fit in the first-level cache.
    static int groupCells(const Plan &plan)
    {
        return 2 * std::max(kColumnFloats / (2 * plan.cellSize * sumsLength(plan.bins)), 1);
    }

    // Makes room for a picture that is `width` pixels wide.
    void reserve(const Plan &plan, int width);
    // Makes room for computeBlocks() on a strip that is `cells` wide.
    void reserveBlocks(const Plan &plan, int cells);

    cpu::Scratch<uint8_t> samples; // This holds one row of each channel.
    cpu::Scratch<float> values;    // This holds three rows of each channel.
    cpu::Scratch<float> votes;
    cpu::Scratch<int32_t> slots;    // Glyphs use this.
    cpu::Scratch<uint32_t> entries; // This says where the votes of each pixel go.
    cpu::Scratch<float> sums;
    cpu::Scratch<float> histograms; // This holds one row of blocks before they are normalised.
    cpu::Scratch<float> factors;
    cpu::Scratch<float> blocks;
    cpu::Scratch<int32_t> counts;
    cpu::Scratch<uint8_t> glyphRows;

private:
    static constexpr int kColumnFloats = 3072;

    // Returns the pitch of the rows.
    size_t reserveRows(const Plan &plan, int width);
};

// Gives the samples of a vertical strip of a picture.
class StripSource {
public:
    // Writes row y of each channel, `pitch` bytes apart. A row starts with the pixel to the left of
    // the strip, and ends with the one to its right. `y` may be one row outside the picture.
    virtual void read(int y, uint8_t *samples, int pitch) = 0;

protected:
    ~StripSource() = default;
};

// Takes the blocks of a vertical strip, from top to bottom.
class BlockSink {
public:
    // The row has the stored layout, and is valid during the call. One vector past its end may be
    // read. Returns whether to go on.
    virtual bool take(int row, const float *blocks) = 0;

protected:
    ~BlockSink() = default;
};

// Computes the blocks of a strip with the best instruction set that this machine has. `cells` is
// the strip's width, and `rows` counts rows of blocks.
void computeBlocks(const Plan &plan, const Workspace &workspace, StripSource &source, int cells,
                   RowRange rows, BlockSink &sink);

// A RowTask is one band of the output. It owns nothing.
struct RowTask {
    const Plan &plan;
    const Geometry &in;
    chain::RowReader &rows; // These are the input's.
    const HostImage &out;
    // `begin` and `end` count rows of pixels for the gradient, rows of blocks for blocks, and rows
    // of cells for glyphs.
    int begin;
    int end;
    const Workspace &workspace;
    bool streaming; // If set, stores bypass the cache. See cpu/store_tuner.h.
};

// A strip of a task's input. The picture is reflected at its borders.
class FrameStrip final : public StripSource {
public:
    FrameStrip(const RowTask &task, int left, int count) : task_(task), left_(left), count_(count)
    {
    }

    void read(int y, uint8_t *samples, int pitch) override;
    // Returns the first byte that read() reads of row y.
    const uint8_t *start(int y) const;

private:
    const RowTask &task_;
    const int left_;
    const int count_;
};

// Computes the task's rows with the best instruction set that this machine has.
void extractRows(const RowTask &task);

} // namespace clvideo::hog
