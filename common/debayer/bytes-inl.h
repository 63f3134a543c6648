// SPDX-License-Identifier: LGPL-2.1-or-later
// Fused loops from 8 bits to 8 bits with every stage off, for bilinear and for a binning of 2. For
// RGB, they work in byte lanes, and give the same result as the 16-bit arithmetic: a mean of two or
// four samples, rounded half up. Highway includes this file once for each target.
#if defined(CLVIDEO_DEBAYER_BYTES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef CLVIDEO_DEBAYER_BYTES_INL_H
#undef CLVIDEO_DEBAYER_BYTES_INL_H
#else
#define CLVIDEO_DEBAYER_BYTES_INL_H
#endif

#include "debayer/store_yuv-inl.h"
#include "debayer/unpack-inl.h"
#include "formats/rgb_store-inl.h"

#if HWY_TARGET != HWY_SCALAR
HWY_BEFORE_NAMESPACE();
namespace clvideo::debayer::HWY_NAMESPACE {

// Returns (a + b + c + d + 2) >> 2. Three rounded means give that or one more, and the low bits
// tell which.
HWY_INLINE U8 meanOfFour(U8 a, U8 b, U8 c, U8 d)
{
    const U8 ab = hn::AverageRound(a, b);
    const U8 cd = hn::AverageRound(c, d);
    const U8 excess = hn::And(hn::Or(hn::Xor(a, b), hn::Xor(c, d)), hn::Xor(ab, cd));
    return hn::Sub(hn::AverageRound(ab, cd), hn::And(excess, hn::Set(kU8, 1)));
}

// Fills a row of at least kBlock pixels by calling write(x, address). All blocks but the first and
// the last are aligned.
template <typename Layout, typename Write>
HWY_INLINE void coverRow(uint8_t *out, ptrdiff_t pixels, const Write &write)
{
    constexpr ptrdiff_t kBytes = Layout::kPixelBytes;
    const ptrdiff_t lead = pixelsToAlignment<Layout>(out);
    // The end of this row and the start of the next cannot be streamed. A cache miss there would
    // delay all later stores.
    for (ptrdiff_t at = (pixels - lead) % kBlock * -kBytes; at < (lead == 0 ? 0 : 2 * kCacheLine);
         at += kCacheLine)
        hwy::Prefetch(out + pixels * kBytes + at);

    // An unaligned address in this array keeps streaming stores from sending the block to RAM.
    HWY_ALIGN std::array<uint8_t, kBlock * kBytes + 2> spare;
    ptrdiff_t count = lead != 0 ? lead : kBlock;
    for (ptrdiff_t done = 0; done < pixels; count = std::min<ptrdiff_t>(kBlock, pixels - done)) {
        const ptrdiff_t x = std::min(done, pixels - kBlock);
        write(x, HWY_LIKELY(count == kBlock) ? out + x * kBytes : &spare[2]);
        if (HWY_UNLIKELY(count != kBlock))
            std::memcpy(out + done * kBytes, &spare[2 + (done - x) * kBytes], count * kBytes);
        done += count;
    }
}

// The picture must be at least one block wide.
template <typename Layout>
HWY_NOINLINE void bilinearBytes(const RowTask &task)
{
    const Geometry &in = task.in;
    RowAllocator scratch(task.scratch, in.width);
    const RowRing<3> ring(scratch);
    const auto row = [&](int y) { return reinterpret_cast<uint8_t *>(ring.row(y)); };
    const int begin = in.picture.y + task.rows.begin;

    for (int y = task.continues ? begin : begin - 2; y < in.picture.y + task.rows.end; y++) {
        // The copy has room for the border, and capture memory is read only once.
        uint8_t *copy = row(y + 1);
        const uint8_t *stored = task.raw.row(0, reflect(y + 1, in.height));
        std::memcpy(copy, stored, in.width);
        copy[-1] = copy[1];
        copy[in.width] = copy[in.width - 2];
        if (y < begin)
            continue;

        const uint8_t *above = row(y - 1) + in.picture.x;
        const uint8_t *here = row(y) + in.picture.x;
        const uint8_t *below = row(y + 1) + in.picture.x;
        const uint8_t *ahead = stored + 2 * task.raw.strideInFrame(0) + in.picture.x;
        const int parity = task.parityOf(y) ^ in.picture.x;
        uint8_t *const out = task.out.row(0, y - in.picture.y);
        const bool ownFirst = (task.colorOf(y) == kBlue) == task.format.blueFirst();
        const bool streaming = task.streaming;

        coverRow<Layout>(out, task.width, [=](ptrdiff_t x, uint8_t *to) HWY_ATTR {
            const auto at = [x](const uint8_t *bytes)
                                HWY_ATTR { return hn::LoadU(kU8, bytes + x); };
            hwy::Prefetch(ahead + x);
            const U8 atColor = hn::BitCast(kU8, splat((parity ^ x) & 1 ? 0xff00 : 0xff));
            const U8 cross = meanOfFour(at(here - 1), at(here + 1), at(above), at(below));
            const U8 corners =
                meanOfFour(at(above - 1), at(above + 1), at(below - 1), at(below + 1));
            const U8 own =
                hn::IfVecThenElse(atColor, at(here), hn::AverageRound(at(here - 1), at(here + 1)));
            const U8 other =
                hn::IfVecThenElse(atColor, corners, hn::AverageRound(at(above), at(below)));
            storeBlock<Layout>(ownFirst ? own : other, hn::IfVecThenElse(atColor, cross, at(here)),
                               ownFirst ? other : own, to, streaming);
        });
    }
}

// The output must be at least one block wide.
template <typename Layout>
HWY_NOINLINE void binnedBytes(const RowTask &task)
{
    const Geometry &in = task.in;
    // This is the place in each cell of the colour that comes first in the output.
    const int first = channelAt(task.coefficients.pattern, in.picture.x, in.picture.y) ^
                      (task.format.blueFirst() ? 3 : 0);
    const bool firstIsOdd = first % 2 != 0;
    const bool streaming = task.streaming;
    const ptrdiff_t ahead = 2 * task.raw.strideInFrame(0);

    for (int y = task.rows.begin; y < task.rows.end; y++) {
        const std::array rows = {task.raw.row(0, in.picture.y + 2 * y),
                                 task.raw.row(0, in.picture.y + 2 * y + 1)};
        const uint8_t *withFirst = rows[first / 2] + in.picture.x;
        const uint8_t *withLast = rows[1 - first / 2] + in.picture.x;
        const auto write = [=](ptrdiff_t x, uint8_t *to) HWY_ATTR {
            for (ptrdiff_t at = 0; at < 2 * ptrdiff_t{kBlock}; at += kCacheLine) {
                hwy::Prefetch(withFirst + ahead + 2 * x + at);
                hwy::Prefetch(withLast + ahead + 2 * x + at);
            }
            std::array<U8, 4> cell;
            hn::LoadInterleaved2(kU8, withFirst + 2 * x, cell[0], cell[1]);
            hn::LoadInterleaved2(kU8, withLast + 2 * x, cell[2], cell[3]);
            if (firstIsOdd)
                cell = {cell[1], cell[0], cell[3], cell[2]};
            storeBlock<Layout>(cell[0], hn::AverageRound(cell[1], cell[2]), cell[3], to, streaming);
        };
        coverRow<Layout>(task.out.row(0, y), task.width, write);
    }
}

inline void bilinearBytesToRgb(const RowTask &task)
{
    withLayout(task.format, [&](auto layout) HWY_ATTR { bilinearBytes<decltype(layout)>(task); });
}

inline void binnedBytesToRgb(const RowTask &task)
{
    withLayout(task.format, [&](auto layout) HWY_ATTR { binnedBytes<decltype(layout)>(task); });
}

// The blocks of a row with a binning of 2, for a store that takes 16-bit values. Their first
// channel is the colour of the cells' upper row.
template <int Parity>
struct BinnedByteBlocks {
    std::array<const uint8_t *, 2> rows;
    ptrdiff_t ahead;
    // From this pair on, the block reaches past the picture. So it is read from a copy.
    ptrdiff_t lastPair;
    const uint8_t *tails;

    HWY_INLINE PixelBlock operator()(ptrdiff_t pair) const
    {
        const auto cells = [&](int row) HWY_ATTR {
            const uint8_t *bytes =
                pair < lastPair ? rows[row] + 4 * pair : tails + ptrdiff_t{2} * kBlock * row;
            for (ptrdiff_t at = 0; at < 2 * ptrdiff_t{kBlock}; at += kCacheLine)
                hwy::Prefetch(bytes + ahead + at);
            const auto [even, odd] = loadEvenAndOdd(bytes);
            return Block{even, odd};
        };
        const Block upper = cells(0);
        const Block lower = cells(1);
        const auto green = [](U16 above, U16 below) HWY_ATTR {
            return mean(repeatByte<1 - Parity>(above), repeatByte<Parity>(below));
        };
        return {{repeatByte<Parity>(upper.even), repeatByte<Parity>(upper.odd)},
                {green(upper.even, lower.even), green(upper.odd, lower.odd)},
                {repeatByte<1 - Parity>(lower.even), repeatByte<1 - Parity>(lower.odd)}};
    }
};

HWY_NOINLINE inline void binnedBytesToYuv(const RowTask &task)
{
    const Geometry &in = task.in;
    RowAllocator scratch(task.scratch, in.width);
    const YuvStore yuv(task, scratch);
    const ptrdiff_t width = task.width;
    const ptrdiff_t whole = width / kBlock * kBlock;
    const ptrdiff_t ahead = 2 * task.raw.strideInFrame(0);
    const Color first = task.colorOf(in.picture.y);
    std::array<uint8_t, size_t{4} * kBlock> tails{};

    for (int y = task.rows.begin; y < task.rows.end; y++) {
        std::array<const uint8_t *, 2> rows{};
        for (int row = 0; row < 2; row++) {
            rows[row] = task.raw.row(0, in.picture.y + 2 * y + row) + in.picture.x;
            std::memcpy(&tails[size_t{2} * kBlock * row], rows[row] + 2 * whole,
                        2 * (width - whole));
        }
        if ((task.parityOf(in.picture.y) ^ in.picture.x) & 1)
            yuv.store(y, BinnedByteBlocks<1>{rows, ahead, whole / 2, tails.data()}, first);
        else
            yuv.store(y, BinnedByteBlocks<0>{rows, ahead, whole / 2, tails.data()}, first);
    }
}

} // namespace clvideo::debayer::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#endif
