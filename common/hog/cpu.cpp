// SPDX-License-Identifier: LGPL-2.1-or-later
#include "hog/cpu.h"

#include "cpu/channels.h"
#include "cpu/simd.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "hog/cpu.cpp"
#include <hwy/foreach_target.h>

#include "hog/blocks-inl.h"
#include "hog/glyphs-inl.h"

#include <hwy/cache_control.h>

#include <cstring>

HWY_BEFORE_NAMESPACE();
namespace clvideo::hog::HWY_NAMESPACE {
namespace {

constexpr int kVoteBytes = 2 * sizeof(float);
constexpr int kVectorBytes = kWideLanes * sizeof(float);

HWY_INLINE ptrdiff_t bytesToAlignment(const uint8_t *address)
{
    return static_cast<ptrdiff_t>(-reinterpret_cast<uintptr_t>(address) % kVectorBytes);
}

// Stores one vector, with or without the cache.
template <bool Streaming, typename Tag>
HWY_INLINE void storeVector(hn::Vec<Tag> values, Tag tag, uint8_t *to)
{
    // Stores that miss the cache wait for each other, unless their lines have been asked for.
    constexpr int kAhead = 2048;
    auto *lanes = reinterpret_cast<hn::TFromD<Tag> *>(to);
    if constexpr (Streaming) {
        hn::Stream(values, tag, lanes);
    } else {
        hwy::Prefetch(to + kAhead);
        hn::StoreU(values, tag, lanes);
    }
}

// Stores a row's votes, and leaves its slots in `slots`. `nextInput` is only prefetched.
template <bool Streaming, typename Source>
HWY_NOINLINE void storeVotes(const Plan &plan, const Source &shared, ptrdiff_t width,
                             const uint8_t *nextInput, uint8_t *out, uint32_t *slots)
{
    // The compiler knows that no store changes a local copy.
    Source window = shared;
    const auto take = [&](const Votes &votes, ptrdiff_t x) HWY_ATTR {
        hn::StoreU(votes.biasedSlot, kU32, slots + x);
        // The compiler keeps this in registers.
        HWY_ALIGN std::array<float, size_t{2} * kWideLanes> pairs;
        hn::StoreInterleaved2(votes.lower, votes.upper, kF32, pairs.data());
        return std::array{hn::Load(kF32, pairs.data()), hn::Load(kF32, &pairs[kWideLanes])};
    };
    const auto storePart = [&](ptrdiff_t x, ptrdiff_t count) HWY_ATTR {
        const std::array pairs = take(VotePipeline(plan, window, x).next(), x);
        std::memcpy(out + x * kVoteBytes, pairs.data(), count * kVoteBytes);
    };

    // The first few pixels are stored separately, so that the others are aligned to a vector.
    ptrdiff_t x = std::min<ptrdiff_t>(bytesToAlignment(out) / kVoteBytes, width);
    if (x > 0)
        storePart(0, x);
    const ptrdiff_t pixelBytes = plan.in.pixelBytes;
    for (VotePipeline pipeline(plan, window, x); x + kWideLanes <= width; x += kWideLanes) {
        const std::array pairs = take(pipeline.next(), x);
        hwy::Prefetch(nextInput + x * pixelBytes);
        storeVector<Streaming>(pairs[0], kF32, out + x * kVoteBytes);
        storeVector<Streaming>(pairs[1], kF32, out + x * kVoteBytes + kVectorBytes);
    }
    if (x < width)
        storePart(x, width - x);
}

// Stores each pixel's two bins, which are those below and at its slot.
template <bool Streaming>
HWY_NOINLINE void storeBins(const uint32_t *slots, int binCount, ptrdiff_t width, uint8_t *out)
{
    const auto binsAt = [&](ptrdiff_t x) HWY_ATTR {
#if HWY_TARGET == HWY_SCALAR
        const U16 slot = splat(slots[x]);
#else
        const U16 slot =
            hn::ConcatEven(kU16, hn::BitCast(kU16, hn::LoadU(kU32, slots + x + kWideLanes)),
                           hn::BitCast(kU16, hn::LoadU(kU32, slots + x)));
#endif
        // A difference below 0 becomes a large number, so the minimum wraps the bins around.
        const U16 lower = hn::Min(hn::Sub(slot, splat(1)), splat(binCount - 1));
        const U16 upper = hn::Min(hn::Sub(slot, splat(binCount)), slot);
        return hn::Or(lower, hn::ShiftLeft<8>(upper));
    };
    const auto storePart = [&](ptrdiff_t x, ptrdiff_t count) HWY_ATTR {
        const U16 bins = binsAt(x);
        std::memcpy(out + 2 * x, &bins, 2 * count);
    };

    ptrdiff_t x = std::min<ptrdiff_t>(bytesToAlignment(out) / 2, width);
    storePart(0, x);
    for (; x + kLanes <= width; x += kLanes)
        storeVector<Streaming>(binsAt(x), kU16, out + 2 * x);
    storePart(x, width - x);
}

template <int ChannelCount>
void extractGradient(const RowTask &task)
{
    const Plan &plan = task.plan;
    const int width = task.out.width;
    uint32_t *const slots = task.workspace.entries.data();
    FrameStrip source(task, 0, width);
    using Source = Window<ChannelCount>;
    Source window(plan, task.workspace, source, width, task.begin);

    for (int y = task.begin; y < task.end; y++) {
        window.advanceLazily();
        uint8_t *const votes = task.out.row(0, y);
        uint8_t *const bins = task.out.row(1, y);
        const bool streaming = task.streaming && bytesToAlignment(votes) % kVoteBytes == 0 &&
                               bytesToAlignment(bins) % 2 == 0;
        (streaming ? storeVotes<true, Source>
                   : storeVotes<false, Source>)(plan, window, width,
                                                source.start(std::min(y + 2, task.end)), votes,
                                                slots);
        (streaming ? storeBins<true> : storeBins<false>)(slots, plan.bins, width, bins);
    }
}

void extractBand(const RowTask &task)
{
    const bool colour = task.plan.in.count == 3;
    if (task.plan.output == Output::Gradient)
        (colour ? extractGradient<3> : extractGradient<1>)(task);
    else
        (colour ? drawGlyphs<3> : drawGlyphs<1>)(task);
}

void extractStrip(const Plan &plan, const Workspace &workspace, StripSource &source, int cells,
                  RowRange rows, BlockSink &sink)
{
    (plan.in.count == 3 ? extractBlocks<3> : extractBlocks<1>)(plan, workspace, source, cells, rows,
                                                               sink);
}

} // namespace
} // namespace clvideo::hog::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace clvideo::hog {
namespace {

// Copies a strip's blocks to a task's output.
class StoredBlocks final : public BlockSink {
public:
    StoredBlocks(const RowTask &task, size_t left, size_t count)
        : out_(task.out), offset_(left * task.plan.blockLength() * sizeof(float)),
          bytes_(count * task.plan.blockLength() * sizeof(float))
    {
    }

    bool take(int row, const float *blocks) override
    {
        std::memcpy(out_.row(0, row) + offset_, blocks, bytes_);
        return true;
    }

private:
    const HostImage &out_;
    const size_t offset_;
    const size_t bytes_;
};

} // namespace

size_t Workspace::reserveRows(const Plan &plan, int width)
{
    const size_t row = pitch(width);
    samples.reserve(row * plan.in.count);
    // A VotePipeline reads two vectors ahead.
    values.reserve(3 * row * plan.in.count + pitch(32));
    return row;
}

void Workspace::reserve(const Plan &plan, int width)
{
    if (plan.output == Output::Gradient) {
        entries.reserve(reserveRows(plan, width) + pitch(16));
    } else if (plan.output == Output::Blocks) {
        reserveBlocks(plan, kStripCells + 1);
    } else {
        slots.reserve(3 * reserveRows(plan, kStripCells * plan.cellSize));
        counts.reserve(size_t{kStripCells} * (plan.bins + 2));
        glyphRows.reserve(size_t{kStripCells} * plan.cellSize * plan.cellSize);
    }
}

void Workspace::reserveBlocks(const Plan &plan, int cells)
{
    const size_t size = plan.cellSize;
    const size_t row = reserveRows(plan, cells * plan.cellSize);
    votes.reserve(2 * size * row);
    entries.reserve(size * row);
    // The last histogram is read in groups of four whole vectors.
    const size_t columnSums = size * groupCells(plan) * sumsLength(plan.bins);
    const size_t sumCount =
        columnSums + size_t{4} * (cells + 2) * sumsLength(plan.bins) + pitch(48);
    // The columns' sums must start at zero, and another plan may have left its own sums there.
    std::fill_n(sums.reserve(sumCount), columnSums, 0.0F);
    const size_t blockRow = pitch(cells * plan.blockLength());
    histograms.reserve(blockRow);
    blocks.reserve(blockRow);
    factors.reserve(size_t{2} * pitch(cells));
}

const uint8_t *FrameStrip::start(int y) const
{
    const Rect &picture = task_.in.picture;
    return task_.rows.row(0, picture.y + reflect(y, picture.height)) +
           ptrdiff_t{picture.x + std::max(left_ - 1, 0)} * task_.plan.in.pixelBytes;
}

void FrameStrip::read(int y, uint8_t *samples, int pitch)
{
    const Channels &channels = task_.plan.in;
    const Rect &picture = task_.in.picture;
    const int first = std::max(left_ - 1, 0);
    const int end = std::min(left_ + count_ + 1, picture.width);
    cpu::splitChannels(channels, start(y), end - first, samples + 1 + first - left_, pitch);
    for (int channel = 0; channel < channels.count; channel++, samples += pitch) {
        for (const int outside : {left_ - 1, left_ + count_})
            samples[1 + outside - left_] = samples[1 + reflect(outside, picture.width) - left_];
    }
}

HWY_EXPORT(extractStrip);

void computeBlocks(const Plan &plan, const Workspace &workspace, StripSource &source, int cells,
                   RowRange rows, BlockSink &sink)
{
    HWY_DYNAMIC_DISPATCH(extractStrip)(plan, workspace, source, cells, rows, sink);
}

HWY_EXPORT(extractBand);

void extractRows(const RowTask &task)
{
    const Plan &plan = task.plan;
    if (plan.output != Output::Blocks) {
        HWY_DYNAMIC_DISPATCH(extractBand)(task);
        return;
    }
    for (int left = 0; left < task.out.width; left += kStripCells) {
        const int count = std::min(kStripCells, task.out.width - left);
        FrameStrip source(task, left * plan.cellSize, (count + 1) * plan.cellSize);
        StoredBlocks sink(task, left, count);
        computeBlocks(plan, task.workspace, source, count + 1, {task.begin, task.end}, sink);
    }
}

} // namespace clvideo::hog
#endif
