// SPDX-License-Identifier: LGPL-2.1-or-later
// Storing a block of pixels in each RGB layout. Highway includes this once per target.
#if defined(CLVIDEO_CPU_RGB_STORE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef CLVIDEO_CPU_RGB_STORE_INL_H
#undef CLVIDEO_CPU_RGB_STORE_INL_H
#else
#define CLVIDEO_CPU_RGB_STORE_INL_H
#endif

#include "cpu/lanes-inl.h"

#include <hwy/cache_control.h>

#include <algorithm>
#include <array>
#include <cstring>

#if HWY_TARGET != HWY_SCALAR
HWY_BEFORE_NAMESPACE();
namespace clvideo::cpu::HWY_NAMESPACE {

// Each store() takes the three channels in memory order, a byte per pixel.

template <bool FillerFirst>
struct FourBytes {
    static constexpr int kPixelBytes = 4;

    static HWY_INLINE void store(U8 first, U8 green, U8 last, uint8_t *out)
    {
        const U8 filler = hn::Set(kU8, 255);
        if constexpr (FillerFirst)
            hn::StoreInterleaved4(filler, first, green, last, kU8, out);
        else
            hn::StoreInterleaved4(first, green, last, filler, kU8, out);
    }
};

struct ThreeBytes {
    static constexpr int kPixelBytes = 3;

    static HWY_INLINE void store(U8 first, U8 green, U8 last, uint8_t *out)
    {
        hn::StoreInterleaved3(first, green, last, kU8, out);
    }
};

struct Rgb565 {
    static constexpr int kPixelBytes = 2;

    static HWY_INLINE void store(U8 first, U8 green, U8 last, uint8_t *out)
    {
        const U8 low =
            hn::OrAnd(hn::ShiftRight<3>(first), hn::ShiftLeft<3>(green), hn::Set(kU8, 0xe0));
        const U8 high = hn::OrAnd(hn::ShiftRight<5>(green), last, hn::Set(kU8, 0xf8));
        hn::StoreInterleaved2(low, high, kU8, out);
    }
};

// Has write(x, address) fill a row of at least kBlock pixels, a block at a time. The first and the
// last overlap their neighbours, so that the rest start on whole vectors if some multiple of Step
// does: a store that straddles two cache lines is slower, and cannot stream.
template <typename Layout, int Step, typename Write>
HWY_INLINE void coverRow(uint8_t *out, ptrdiff_t pixels, const Write &write)
{
    constexpr ptrdiff_t kBytes = Layout::kPixelBytes;
    if constexpr (HWY_ARCH_X86 == 0) {
        for (ptrdiff_t x = 0, last = pixels - kBlock;; x = std::min(x + kBlock, last)) {
            write(x, out + x * kBytes);
            if (x == last)
                return;
        }
    }

    // 43 x 3 is 1 more than a multiple of any vector's size.
    const ptrdiff_t gap = -reinterpret_cast<uintptr_t>(out) % kBlock;
    const ptrdiff_t lead = kBytes == 3 ? gap * 43 % kBlock : gap / kBytes;
    // Writing a streamed line again is slow, so the overlap stays on the stack, off alignment.
    HWY_ALIGN std::array<uint8_t, kBlock * kBytes + 2> spare;
    ptrdiff_t count = lead != 0 && lead % Step == 0 ? lead : kBlock;
    // What cannot stream would hold up all later stores if it missed the cache: this row's end, and
    // the start of the next.
    for (ptrdiff_t at = (pixels - count) % kBlock * -kBytes; at < (gap == 0 ? 0 : 2 * kCacheLine);
         at += kCacheLine)
        hwy::Prefetch(out + pixels * kBytes + at);
    for (ptrdiff_t done = 0; done < pixels; count = std::min<ptrdiff_t>(kBlock, pixels - done)) {
        const ptrdiff_t x = std::min(done, pixels - kBlock);
        write(x, HWY_LIKELY(count == kBlock) ? out + x * kBytes : &spare[2]);
        if (HWY_UNLIKELY(count != kBlock))
            std::memcpy(out + done * kBytes, &spare[2 + (done - x) * kBytes], count * kBytes);
        done += count;
    }
}

// With `streaming` (see store_tuner.h), the thread must end its rows with hwy::FlushStream().
template <typename Layout>
HWY_INLINE void storeBlock(U8 first, U8 green, U8 last, uint8_t *out, bool streaming)
{
    constexpr int kBytes = kBlock * Layout::kPixelBytes;
    if constexpr (HWY_ARCH_X86 != 0) {
        if (streaming && reinterpret_cast<uintptr_t>(out) % kBlock == 0) {
            // The compiler keeps this in registers.
            HWY_ALIGN std::array<uint8_t, kBytes> block;
            Layout::store(first, green, last, block.data());
            for (int at = 0; at < kBytes; at += kBlock)
                hn::Stream(hn::Load(kU8, &block[at]), kU8, out + at);
            return;
        }
        // Hardware prefetching falls behind on lines that are only written.
        constexpr int kAhead = 2048;
        for (int at = 0; at < kBytes && !streaming; at += kCacheLine)
            hwy::Prefetch(out + kAhead + at);
    }
    Layout::store(first, green, last, out);
}

} // namespace clvideo::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#endif
