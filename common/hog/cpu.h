// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "cpu/scratch.h"
#include "hog/arithmetic.h"

namespace clvideo::hog {

// Blocks and glyphs are computed in vertical strips of this many cells, which stay in the cache.
constexpr int kStripCells = 64;

// This is the scratch memory for one thread.
struct Workspace {
    // Returns the elements that a row of pixels needs, with its two neighbours and a whole last
    // vector.
    static constexpr int pitch(int pixels) { return roundUp(pixels, 16) + 16; }
    // Returns the number of floats in a histogram that has four sums in each entry.
    static constexpr int sumsLength(int bins) { return roundUp(4 * (bins + 2), 16); }

    // Makes room for a picture that is `width` pixels wide.
    void reserve(const Plan &plan, int width);

    cpu::Scratch<uint8_t> samples; // This holds one row of each channel.
    cpu::Scratch<float> values;    // This holds three rows of each channel.
    cpu::Scratch<float> votes;
    cpu::Scratch<int32_t> slots;
    cpu::Scratch<float> sums;
    cpu::Scratch<int32_t> counts;
    cpu::Scratch<uint8_t> glyphRows;
};

// A RowTask is one band of the output. It owns nothing.
struct RowTask {
    const Plan &plan;
    const HostImage &in;
    const HostImage &out;
    // `begin` and `end` count rows of pixels for the gradient, rows of blocks for blocks, and rows
    // of cells for glyphs.
    int begin;
    int end;
    const Workspace &workspace;
    bool streaming; // If set, stores bypass the cache. See cpu/store_tuner.h.
};

// Computes the task's rows with the best instruction set that this machine has.
void extractRows(const RowTask &task);

} // namespace clvideo::hog
