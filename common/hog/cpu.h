// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "cpu/scratch.h"
#include "hog/arithmetic.h"

namespace clvideo::hog {

// Blocks and glyphs go down the frame in strips of this many cells, which stay in the cache.
constexpr int kStripCells = 64;

// One thread's memory.
struct Workspace {
    // The elements in a row of so many pixels: those beside it, and a whole last vector.
    static constexpr int pitch(int pixels) { return roundUp(pixels, 16) + 16; }
    // The floats in a histogram with four sums an entry.
    static constexpr int sumsLength(int bins) { return roundUp(4 * (bins + 2), 16); }

    void reserve(const Plan &plan, int width);

    cpu::Scratch<uint8_t> samples; // A row of each channel.
    cpu::Scratch<float> values;    // Three rows of each channel.
    cpu::Scratch<float> votes;
    cpu::Scratch<int32_t> slots;
    cpu::Scratch<float> sums;
    cpu::Scratch<int32_t> counts;
    cpu::Scratch<uint8_t> ink;
};

struct RowTask {
    const Plan &plan;
    const HostImage &in;
    const HostImage &out;
    int begin; // Rows of pixels for the gradient, of blocks for blocks, and of cells for glyphs.
    int end;
    const Workspace &workspace;
    bool streaming; // See cpu/store_tuner.h.
};

// Uses the best instruction set of this machine.
void extractRows(const RowTask &task);

} // namespace clvideo::hog
