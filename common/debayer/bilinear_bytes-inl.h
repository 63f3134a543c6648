// SPDX-License-Identifier: LGPL-2.1-or-later
// A fused loop for bilinear from 8 bits to 8 bits with every stage off, which works in byte lanes.
// It gives the same result as the 16-bit arithmetic: a mean of two or four samples, rounded half
// up. Highway includes this file once for each target.
#if defined(CLVIDEO_DEBAYER_BILINEAR_BYTES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef CLVIDEO_DEBAYER_BILINEAR_BYTES_INL_H
#undef CLVIDEO_DEBAYER_BILINEAR_BYTES_INL_H
#else
#define CLVIDEO_DEBAYER_BILINEAR_BYTES_INL_H
#endif

#include "cpu/rgb_store-inl.h"
#include "debayer/unpack-inl.h"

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
    const HostImage &in = task.in;
    RowAllocator scratch(task.scratch, in.width);
    const RowRing<3> ring(scratch);
    const auto row = [&](int y) { return reinterpret_cast<uint8_t *>(ring.row(y)); };
    const int begin = in.picture.y + task.rows.begin;

    for (int y = begin - 2; y < in.picture.y + task.rows.end; y++) {
        // The copy has room for the border, and capture memory is read only once.
        uint8_t *copy = row(y + 1);
        std::memcpy(copy, in.row(0, reflect(y + 1, in.height)), in.width);
        copy[-1] = copy[1];
        copy[in.width] = copy[in.width - 2];
        if (y < begin)
            continue;

        const uint8_t *above = row(y - 1) + in.picture.x;
        const uint8_t *here = row(y) + in.picture.x;
        const uint8_t *below = row(y + 1) + in.picture.x;
        const uint8_t *ahead = in.row(0, reflect(y + 3, in.height)) + in.picture.x;
        const int parity = task.parityOf(y) ^ in.picture.x;
        uint8_t *const out = task.out.image.row(0, y - in.picture.y);
        const bool ownFirst = (task.colorOf(y) == kBlue) == task.parameters.out->blueFirst();
        const bool streaming = task.out.streaming;

        coverRow<Layout>(out, task.out.image.width, [=](ptrdiff_t x, uint8_t *to) HWY_ATTR {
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

} // namespace clvideo::debayer::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#endif
