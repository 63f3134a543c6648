// SPDX-License-Identifier: LGPL-2.1-or-later
// Bilinear from 8 bits to 8 bits with every stage off, in byte lanes. It gives exactly what the
// 16-bit arithmetic does: a mean of two or four samples, rounded half up.
// Highway includes this once per target.
#if defined(CLVIDEO_DEBAYER_BILINEAR_BYTES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef CLVIDEO_DEBAYER_BILINEAR_BYTES_INL_H
#undef CLVIDEO_DEBAYER_BILINEAR_BYTES_INL_H
#else
#define CLVIDEO_DEBAYER_BILINEAR_BYTES_INL_H
#endif

#include "debayer/finish-inl.h"

#if HWY_TARGET != HWY_SCALAR
HWY_BEFORE_NAMESPACE();
namespace clvideo::debayer::HWY_NAMESPACE {

// (a + b + c + d + 2) >> 2. Three rounded means give that or one more, and the low bits tell which.
HWY_INLINE U8 meanOfFour(U8 a, U8 b, U8 c, U8 d)
{
    const U8 ab = hn::AverageRound(a, b);
    const U8 cd = hn::AverageRound(c, d);
    const U8 excess = hn::And(hn::Or(hn::Xor(a, b), hn::Xor(c, d)), hn::Xor(ab, cd));
    return hn::Sub(hn::AverageRound(ab, cd), hn::And(excess, hn::Set(kU8, 1)));
}

// Has write(x, address) fill a row of at least kBlock pixels, in aligned blocks between two ends.
template <typename Layout, typename Write>
HWY_INLINE void coverRow(uint8_t *out, ptrdiff_t pixels, const Write &write)
{
    constexpr ptrdiff_t kBytes = Layout::kPixelBytes;
    const ptrdiff_t lead = pixelsToAlignment<Layout>(out);
    // What cannot stream would hold up all later stores if it missed the cache: this row's end, and
    // the start of the next.
    for (ptrdiff_t at = (pixels - lead) % kBlock * -kBytes; at < (lead == 0 ? 0 : 2 * kCacheLine);
         at += kCacheLine)
        hwy::Prefetch(out + pixels * kBytes + at);

    // Off alignment, so that a streaming store never sends it to memory.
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

// The picture must be a block wide.
template <typename Layout>
HWY_NOINLINE void bilinearBytes(const RowTask &task)
{
    const HostImage &in = task.in;
    RowSpace space(task.scratch, in.width);
    const Ring<3> ring(space);
    const auto row = [&](int y) { return reinterpret_cast<uint8_t *>(ring.row(y)); };
    const int begin = in.picture.y + task.begin;

    for (int y = begin - 2; y < in.picture.y + task.end; y++) {
        // A copy has room for the border, and reads uncached capture memory only once.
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
        uint8_t *const out = task.out.row(0, y - in.picture.y);
        const bool ownFirst = (task.colourOf(y) == kBlue) == task.parameters.out->blueFirst();
        const bool streaming = task.streaming;

        coverRow<Layout>(out, task.out.width, [=](ptrdiff_t x, uint8_t *to) HWY_ATTR {
            const auto at = [x](const uint8_t *bytes)
                                HWY_ATTR { return hn::LoadU(kU8, bytes + x); };
            hwy::Prefetch(ahead + x);
            const U8 atColour = hn::BitCast(kU8, splat((parity ^ x) & 1 ? 0xff00 : 0xff));
            const U8 cross = meanOfFour(at(here - 1), at(here + 1), at(above), at(below));
            const U8 corners =
                meanOfFour(at(above - 1), at(above + 1), at(below - 1), at(below + 1));
            const U8 own =
                hn::IfVecThenElse(atColour, at(here), hn::AverageRound(at(here - 1), at(here + 1)));
            const U8 other =
                hn::IfVecThenElse(atColour, corners, hn::AverageRound(at(above), at(below)));
            storeBlock<Layout>(ownFirst ? own : other, hn::IfVecThenElse(atColour, cross, at(here)),
                               ownFirst ? other : own, to, streaming);
        });
    }
}

} // namespace clvideo::debayer::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#endif
