// SPDX-License-Identifier: LGPL-2.1-or-later
// The SIMD code that only the detector needs.
#pragma once

#include "cpu/scratch.h"
#include "hog/model.h"
#include "rows/row.h"

namespace clvideo::hog {

// Rounds the resampler's samples to bytes. It reads and writes a multiple of 16 of them.
void roundToBytes(const chain::Sample *samples, int count, uint8_t *bytes);

// A model's weights, arranged for WindowScores. Threads may share it. Weights and blocks are
// multiplied as 16-bit integers, which x86 does twice as fast as floats. That changes a score of
// the built-in model by about 0.0001.
class ArrangedWeights {
public:
    // Two values of a block are multiplied by the weights of this many rows of a window at once.
    static constexpr int kRows = 16;
    // This integer stands for a block's value of 1.
    static constexpr int kBlockScale = 1 << 14;

    // The model must outlive this object.
    explicit ArrangedWeights(const Model &model);

    const Model &model() const { return model_; }
    // Returns the number of weights in one row of a window's blocks.
    ptrdiff_t depth() const { return ptrdiff_t{model_.blocksX()} * model_.blockLength(); }
    // Returns the first two weights of a row of blocks. Its other pairs follow, kRows pairs apart.
    const int16_t *row(int y) const { return values_.data() + offsetOf(y); }
    // Returns the score that a product of 1 stands for.
    float unit() const { return unit_; }

private:
    ptrdiff_t offsetOf(int y) const { return y / kRows * kRows * depth() + y % kRows * 2; }

    const Model &model_;
    float unit_;
    cpu::Scratch<int16_t> values_;
};

// Scores a rectangle of windows from its rows of blocks, and keeps none of those rows. A row of
// blocks belongs to as many rows of windows as a window has rows of blocks. Each of those windows
// has a running sum, and the sums of one column lie side by side in a vector.
class WindowScores {
public:
    // The SIMD code may compute this many columns past the last one.
    static constexpr int kSpareColumns = 16;

    // Starts a rectangle of windows. The weights must stay valid until its last row.
    void begin(const ArrangedWeights &weights, int columns, int rows);

    // Adds a row of blocks, as a BlockSink gets it. The rows must come in order, from 0.
    void add(int blockRow, const float *blocks);

    // Returns the score of a window whose last row of blocks has just been added.
    float finished(int column) const
    {
        return sums_.data()[column * pitch_ + weights_->model().blocksY()];
    }

private:
    const ArrangedWeights *weights_ = nullptr;
    int columns_ = 0;
    int rows_ = 0;
    ptrdiff_t pitch_ = 0;
    cpu::Scratch<int16_t> blocks_;
    // Element n of a column is the sum of the window that has had n rows of blocks.
    cpu::Scratch<float> sums_;
};

} // namespace clvideo::hog
