// SPDX-License-Identifier: LGPL-2.1-or-later
// This file draws the cells' histograms with integer arithmetic. Highway includes it once per
// target.
#if defined(CLVIDEO_HOG_GLYPHS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef CLVIDEO_HOG_GLYPHS_INL_H
#undef CLVIDEO_HOG_GLYPHS_INL_H
#else
#define CLVIDEO_HOG_GLYPHS_INL_H
#endif

#include "formats/rgb_store-inl.h"
#include "hog/window-inl.h"

#include <cstring>

HWY_BEFORE_NAMESPACE();
namespace clvideo::hog::HWY_NAMESPACE {

// Stores one vector of slots, one of lower votes and one of upper votes, `pitch` elements apart.
HWY_INLINE void voteInIntegers(const Plan &plan, const Gradient<I32> &gradient, int32_t *out,
                               ptrdiff_t pitch)
{
    const auto negated = [](I32 value, I32 sign)
                             HWY_ATTR { return hn::Sub(hn::Xor(value, sign), sign); };
    const I32 leftwards = hn::BroadcastSignBit(gradient.dx);
    I32 x = hn::ShiftLeft<4>(negated(gradient.dx, leftwards));
    I32 y = hn::ShiftLeft<4>(negated(gradient.dy, leftwards));
    I32 angle = hn::And(leftwards, hn::Set(kI32, 65536));
    for (int step = 0; step < static_cast<int>(kCordicAngles.size()); step++) {
        const I32 sign = hn::BroadcastSignBit(y);
        const I32 turnedY = hn::Sub(y, negated(hn::ShiftRightSame(x, step), sign));
        x = hn::Add(x, negated(hn::ShiftRightSame(y, step), sign));
        y = turnedY;
        angle = hn::Add(angle, negated(hn::Set(kI32, kCordicAngles[step]), sign));
    }

    const I32 turn = hn::And(hn::ShiftRightSame(angle, plan.isSigned), hn::Set(kI32, 65535));
    const I32 position =
        hn::Add(hn::ShiftRight<8>(hn::Mul(turn, hn::Set(kI32, plan.bins))), hn::Set(kI32, 128));
    const I32 magnitude = hn::ShiftRight<8>(x);
    const I32 upper = hn::ShiftRight<8>(hn::Mul(magnitude, hn::And(position, hn::Set(kI32, 255))));
    hn::Store(hn::ShiftRight<8>(position), kI32, out);
    hn::Store(hn::Sub(magnitude, upper), kI32, out + pitch);
    hn::Store(upper, kI32, out + 2 * pitch);
}

inline void countVotes(const Plan &plan, const int32_t *slots, int count, int32_t *counts)
{
    const int32_t *lower = slots + Workspace::pitch(count);
    const int32_t *upper = lower + Workspace::pitch(count);
    const int size = plan.cellSize;
    const int entries = plan.bins + 2;
    // The inner loop steps from cell to cell, because neighbouring pixels of one cell would wait
    // for each other's sums.
    for (int column = 0; column < size; column++) {
        int32_t *histogram = counts;
        for (int x = column; x < count; x += size, histogram += entries) {
            int32_t *entry = histogram + slots[x];
            entry[0] += lower[x];
            entry[1] += upper[x];
        }
    }
}

// Draws one cell into rows of grey pixels that are `pitch` bytes apart.
inline void drawGlyph(const Plan &plan, int32_t *histogram, uint8_t *glyphRows, ptrdiff_t pitch)
{
    const int size = plan.cellSize;
    histogram[1] += histogram[plan.bins + 1];
    histogram[plan.bins] += histogram[0];
    int32_t *levels = histogram + 1;
    const int32_t whole = *std::max_element(levels, levels + plan.bins) + kGlyphKnee * size * size;
    for (int bin = 0; bin < plan.bins; bin++)
        levels[bin] = (levels[bin] << 8) / whole;

    std::array<uint8_t, kMaxCellSize * kMaxCellSize> tile;
    for (int at = 0; at < size * size; at += kLanes) {
        U16 brightest = hn::Zero(kU16);
        for (int bin = 0; bin < plan.bins; bin++) {
            const U16 line = hn::LoadU(kU16, &plan.sprites[bin * plan.spriteLength + at]);
            brightest = hn::Max(brightest, hn::MulHigh(line, splat(levels[bin])));
        }
        const hn::Rebind<uint8_t, DI16> bytes;
        hn::StoreU(hn::DemoteTo(bytes, asSigned(brightest)), bytes, &tile[at]);
    }
    for (int row = 0; row < size; row++)
        std::memcpy(glyphRows + row * pitch, &tile[row * size], size);
}

inline void storeGrey(const PixelFormat &format, const uint8_t *grey, int count, uint8_t *out)
{
    int x = 0;
#if HWY_TARGET != HWY_SCALAR
    for (; x + kBlock <= count; x += kBlock, out += kBlock * format.pixelBytes()) {
        const U8 block = hn::LoadU(kU8, grey + x);
        if (format.pixelBytes() == 3)
            ThreeBytes::store(block, block, block, out);
        else if (format.fillerFirst())
            FourBytes<true>::store(block, block, block, out);
        else
            FourBytes<false>::store(block, block, block, out);
    }
#endif
    for (; x < count; x++)
        out = format.store(grey[x], grey[x], grey[x], out);
}

template <int ChannelCount>
void drawGlyphs(const RowTask &task)
{
    const Plan &plan = task.plan;
    const int size = plan.cellSize;
    const int stripWidth = kStripCells * size;
    int32_t *slots = task.workspace.slots.data();
    int32_t *counts = task.workspace.counts.data();
    uint8_t *glyphRows = task.workspace.glyphRows.data();

    for (int left = 0; left < task.out.width; left += stripWidth) {
        const int count = std::min(stripWidth, task.out.width - left);
        const int cells = divideUp(count, size);
        FrameStrip source(task, left, count);
        Window<ChannelCount, true> window(plan, task.workspace, source, count, task.begin * size);
        for (int top = task.begin * size; top < task.end * size; top += size) {
            const int rows = std::min(size, task.out.height - top);
            std::fill_n(counts, cells * (plan.bins + 2), 0);
            for (int row = 0; row < rows; row++) {
                window.advance();
                for (ptrdiff_t x = 0; x < count; x += kWideLanes)
                    voteInIntegers(plan, window.at(x), slots + x, Workspace::pitch(count));
                countVotes(plan, slots, count, counts);
            }
            for (int cell = 0; cell < cells; cell++)
                drawGlyph(plan, counts + cell * (plan.bins + 2), glyphRows + cell * size,
                          stripWidth);
            for (int row = 0; row < rows; row++) {
                storeGrey(*plan.glyphFormat, glyphRows + row * stripWidth, count,
                          task.out.row(0, top + row) + left * plan.glyphFormat->pixelBytes());
            }
        }
    }
}

} // namespace clvideo::hog::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
