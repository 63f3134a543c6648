// SPDX-License-Identifier: LGPL-2.1-or-later
// This file computes normalised blocks. Highway includes it once per target.
//
// The weights are separable, so each vote is added only once. It goes to the histogram of its own
// pixel column, multiplied by the four weights of its row. The columns are then weighted and summed
// once for each cell.
#if defined(CLVIDEO_HOG_BLOCKS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef CLVIDEO_HOG_BLOCKS_INL_H
#undef CLVIDEO_HOG_BLOCKS_INL_H
#else
#define CLVIDEO_HOG_BLOCKS_INL_H
#endif

#include "hog/window-inl.h"

#include <cmath>
#include <cstring>

HWY_BEFORE_NAMESPACE();
namespace clvideo::hog::HWY_NAMESPACE {

// Computes the blocks of one strip, one row of cells at a time.
class BlockStrip {
public:
    BlockStrip(const RowTask &task, int cells)
        : plan_(task.plan), cells_(cells), pitch_(Workspace::pitch(cells * plan_.cellSize)),
          length_(Workspace::sumsLength(plan_.bins)), lower_(task.workspace.votes.data()),
          upper_(lower_ + plan_.cellSize * pitch_), slots_(task.workspace.slots.data()),
          columns_(task.workspace.sums.data()), block_(columns_ + plan_.cellSize * length_),
          above_(block_ + length_), here_(above_ + 2 * (kStripCells + 2) * length_)
    {
    }

    template <typename Source>
    HWY_INLINE void collectVotes(Source &window)
    {
        const int count = cells_ * plan_.cellSize;
        for (int row = 0; row < plan_.cellSize; row++) {
            window.advance();
            const ptrdiff_t start = row * pitch_;
            VotePipeline pipeline(plan_, window, 0);
            for (ptrdiff_t x = 0; x < count; x += kWideLanes) {
                const Votes votes = pipeline.next();
                hn::Store(votes.lower, kF32, lower_ + start + x);
                hn::Store(votes.upper, kF32, upper_ + start + x);
                hn::Store(hn::ShiftLeft<2>(votes.slot), kI32, slots_ + start + x);
            }
        }
    }

    // Stores the row of blocks that ends in these cells, unless `out` is null.
    HWY_NOINLINE void sumCells(uint8_t *out)
    {
        std::swap(above_, here_);
        for (int cell = 0; cell < cells_; cell++) {
            fillColumns(cell);
            sumWeightedColumns(here_ + 2 * cell * length_);
        }
        const size_t bytes = plan_.blockLength() * sizeof(float);
        for (int block = 0; out && block + 1 < cells_; block++) {
            gatherBlock(2 * (block + 1) * length_);
            normaliseBlock();
            std::memcpy(out + block * bytes, block_, bytes);
        }
    }

private:
    HWY_INLINE void fillColumns(int cell) const
    {
        const hn::CappedTag<float, 4> quad;
        const int size = plan_.cellSize;
        const ptrdiff_t length = length_;
        for (int row = 0; row < size; row++) {
            const ptrdiff_t start = row * pitch_ + cell * size;
            const float *lower = lower_ + start;
            const float *upper = upper_ + start;
            const int32_t *slots = slots_ + start;
            for (size_t lane = 0; lane < 4; lane += hn::MaxLanes(quad)) {
                const auto weights = hn::LoadU(quad, &plan_.weights[row][lane]);
                float *column = columns_ + lane;
#pragma GCC unroll 4
                for (ptrdiff_t x = 0; x < size; x++, column += length) {
                    float *sums = column + slots[x];
                    const auto first = hn::Set(quad, lower[x]);
                    const auto second = hn::Set(quad, upper[x]);
                    hn::Store(hn::MulAdd(first, weights, hn::Load(quad, sums)), quad, sums);
                    hn::Store(hn::MulAdd(second, weights, hn::Load(quad, sums + 4)), quad,
                              sums + 4);
                }
            }
        }
    }

    // Completes the two histograms at `ending`, starts the two after them, and clears the columns.
    HWY_INLINE void sumWeightedColumns(float *ending) const
    {
        const int size = plan_.cellSize;
        const ptrdiff_t length = length_;
        const std::array<float, 4> *weights = plan_.weights.data();
        for (ptrdiff_t at = 0; at < length; at += kWideLanes) {
            std::array sums = {hn::Zero(kF32), hn::Zero(kF32), hn::Load(kF32, ending + at),
                               hn::Load(kF32, ending + length + at)};
            float *column = columns_ + at;
            for (int x = 0; x < size; x++, column += length) {
                const F32 values = hn::Load(kF32, column);
                hn::Store(hn::Zero(kF32), kF32, column);
                for (int part = 0; part < 4; part++)
                    sums[part] = hn::MulAdd(values, hn::Set(kF32, weights[x][part]), sums[part]);
            }
            for (int part = 0; part < 4; part++)
                hn::Store(sums[part], kF32, ending + (part ^ 2) * length + at);
        }
    }

    HWY_INLINE void gatherBlock(ptrdiff_t at) const
    {
        const int bins = plan_.bins;
        for (int column = 0; column < 2; column++, at += length_) {
            const float *top = above_ + at;
            const float *bottom = here_ + at + 2;
            for (int row = 0; row < 2; row++) {
                const auto entry = [&](int index) {
                    return top[4 * index + row] + bottom[4 * index + row];
                };
                float *histogram = block_ + (2 * column + row) * bins;
                for (int bin = 0; bin < bins; bin++)
                    histogram[bin] = entry(bin + 1);
                histogram[0] += entry(bins + 1);
                histogram[bins - 1] += entry(0);
            }
        }
    }

    // Applies L2-Hys normalisation. The unused lanes of the last vector are zero, and stay zero.
    HWY_INLINE void normaliseBlock() const
    {
        const int length = plan_.blockLength();
        const auto scale = [&](float factor, float limit) HWY_ATTR {
            F32 squares = hn::Zero(kF32);
            for (ptrdiff_t at = 0; at < length; at += kWideLanes) {
                const F32 values =
                    hn::Min(hn::Mul(hn::Load(kF32, block_ + at), hn::Set(kF32, factor)),
                            hn::Set(kF32, limit));
                hn::Store(values, kF32, block_ + at);
                squares = hn::MulAdd(values, values, squares);
            }
            return hn::GetLane(hn::SumOfLanes(kF32, squares));
        };
        const float norm = std::sqrt(scale(1, HUGE_VALF));
        const float clippedNorm = std::sqrt(scale(1 / (norm + 0.1F * length), 0.2F));
        scale(1 / (clippedNorm + 0.001F), HUGE_VALF);
    }

    const Plan &plan_;
    const int cells_;
    const ptrdiff_t pitch_;
    const ptrdiff_t length_;
    float *const lower_;
    float *const upper_;
    int32_t *const slots_;
    float *const columns_;
    float *const block_;
    // These hold the sums from the previous and the current row of cells. Each block has one
    // histogram for each of its two columns of cells. The first block is the one that ends in the
    // strip's first cell.
    float *above_;
    float *here_;
};

template <int ChannelCount>
void extractBlocks(const RowTask &task)
{
    const Plan &plan = task.plan;
    for (int left = 0; left < task.out.width; left += kStripCells) {
        const int cells = std::min(kStripCells, task.out.width - left) + 1;
        Window<ChannelCount> window(task, left * plan.cellSize, cells * plan.cellSize,
                                    task.begin * plan.cellSize);
        BlockStrip strip(task, cells);
        const size_t offset = sizeof(float) * left * plan.blockLength();
        for (int row = task.begin; row <= task.end; row++) {
            strip.collectVotes(window);
            strip.sumCells(row > task.begin ? task.out.row(0, row - 1) + offset : nullptr);
        }
    }
}

} // namespace clvideo::hog::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
