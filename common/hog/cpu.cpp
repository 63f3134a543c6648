// SPDX-License-Identifier: LGPL-2.1-or-later
#include "hog/cpu.h"

#include "cpu/simd.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "hog/cpu.cpp"
#include <hwy/foreach_target.h>

#include "hog/blocks-inl.h"
#include "hog/glyphs-inl.h"

#include <hwy/cache_control.h>

HWY_BEFORE_NAMESPACE();
namespace clvideo::hog::HWY_NAMESPACE {
namespace {

constexpr int kVoteBytes = 2 * sizeof(float);
constexpr int kVectorBytes = kWideLanes * sizeof(float);

// This is one vector of pixels in the stored layout. The compiler keeps it in registers.
struct StoredVector {
    HWY_ALIGN std::array<float, 2 * kWideLanes> votes;
    HWY_ALIGN std::array<uint16_t, kWideLanes> bins;

    HWY_INLINE StoredVector(const Votes &from, I32 binCount)
    {
        hn::StoreInterleaved2(from.lower, from.upper, kF32, votes.data());
        const I32 lower =
            hn::Min(hn::And(hn::Sub(from.slot, hn::Set(kI32, 1)), hn::Set(kI32, UINT8_MAX)),
                    hn::Sub(binCount, hn::Set(kI32, 1)));
        const I32 upper = hn::IfThenZeroElse(hn::Eq(from.slot, binCount), from.slot);
        const hn::Rebind<uint16_t, DI32> pairs;
        hn::Store(hn::DemoteTo(pairs, hn::Or(lower, hn::ShiftLeft<8>(upper))), pairs, bins.data());
    }
};

template <int ChannelCount>
void extractGradient(const RowTask &task)
{
    const int width = task.out.width;
    const I32 binCount = hn::Set(kI32, task.plan.bins);
    Window<ChannelCount> window(task, 0, width, task.begin);

    for (int y = task.begin; y < task.end; y++) {
        window.advance();
        uint8_t *const votes = task.out.row(0, y);
        uint8_t *const bins = task.out.row(1, y);
        const auto storePart = [&](ptrdiff_t x, ptrdiff_t count) HWY_ATTR {
            const StoredVector stored(VotePipeline(task.plan, window, x).next(), binCount);
            std::memcpy(votes + x * kVoteBytes, stored.votes.data(), count * kVoteBytes);
            std::memcpy(bins + x * 2, stored.bins.data(), count * 2);
        };

        // The first few pixels are stored separately, so that the other votes are aligned to a
        // vector.
        const uintptr_t lead = -reinterpret_cast<uintptr_t>(votes) % kVectorBytes;
        const bool streaming = task.streaming && lead % kVoteBytes == 0;
        ptrdiff_t x = std::min(static_cast<int>(lead / kVoteBytes), width);
        if (x > 0)
            storePart(0, x);
        for (VotePipeline pipeline(task.plan, window, x); x + kWideLanes <= width;
             x += kWideLanes) {
            const StoredVector stored(pipeline.next(), binCount);
            constexpr int kAhead = 256;
            for (int half = 0; half < 2; half++) {
                const F32 values = hn::Load(kF32, &stored.votes[half * kWideLanes]);
                uint8_t *to = votes + x * kVoteBytes + half * kVectorBytes;
                if (streaming) {
                    hn::Stream(values, kF32, reinterpret_cast<float *>(to));
                } else {
                    hwy::Prefetch(to + kAhead * kVoteBytes);
                    std::memcpy(to, &values, kVectorBytes);
                }
            }
            hwy::Prefetch(bins + (x + kAhead) * 2);
            std::memcpy(bins + x * 2, stored.bins.data(), sizeof(stored.bins));
        }
        if (x < width)
            storePart(x, width - x);
    }
}

void extractBand(const RowTask &task)
{
    const bool colour = task.plan.in.count == 3;
    if (task.plan.output == Output::Gradient)
        (colour ? extractGradient<3> : extractGradient<1>)(task);
    else if (task.plan.output == Output::Blocks)
        (colour ? extractBlocks<3> : extractBlocks<1>)(task);
    else
        (colour ? drawGlyphs<3> : drawGlyphs<1>)(task);
}

} // namespace
} // namespace clvideo::hog::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace clvideo::hog {

void Workspace::reserve(const Plan &plan, int width)
{
    const size_t size = plan.cellSize;
    const size_t row =
        pitch(plan.output == Output::Gradient ? width : (kStripCells + 1) * plan.cellSize);
    samples.reserve(row * plan.in.count);
    // A VotePipeline reads two vectors ahead.
    values.reserve(3 * row * plan.in.count + pitch(32));
    if (plan.output == Output::Blocks) {
        votes.reserve(2 * size * row);
        slots.reserve(size * row);
        sums.reserve((size + 1 + 4 * (kStripCells + 2)) * sumsLength(plan.bins));
    } else if (plan.output == Output::Glyphs) {
        slots.reserve(3 * row);
        counts.reserve(size_t{kStripCells} * (plan.bins + 2));
        glyphRows.reserve(kStripCells * size * size);
    }
}

HWY_EXPORT(extractBand);

void extractRows(const RowTask &task)
{
    HWY_DYNAMIC_DISPATCH(extractBand)(task);
}

} // namespace clvideo::hog
#endif
