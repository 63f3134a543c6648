// SPDX-License-Identifier: LGPL-2.1-or-later
// Stores a block of pixels in each RGB layout.
// Highway includes this file once for each target.
#if defined(CLVIDEO_FORMATS_RGB_STORE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef CLVIDEO_FORMATS_RGB_STORE_INL_H
#undef CLVIDEO_FORMATS_RGB_STORE_INL_H
#else
#define CLVIDEO_FORMATS_RGB_STORE_INL_H
#endif

#include "cpu/lanes-inl.h"
#include "image/pixel_format.h"

#include <hwy/cache_control.h>

#include <array>

#if HWY_TARGET != HWY_SCALAR
HWY_BEFORE_NAMESPACE();
namespace clvideo::cpu::HWY_NAMESPACE {

// A block of pixels with a byte for each channel. The channels are in memory order.
struct RgbBytes {
    U8 first;
    U8 green;
    U8 last;
};

// Each store() takes the three channels in memory order, with a byte for each pixel.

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

// Calls use(Layout) with the layout of a format of the RGB family.
template <typename Use>
HWY_INLINE void withLayout(const PixelFormat &format, const Use &use)
{
    if (format.pixelBytes() == 3)
        use(ThreeBytes{});
    else if (format.fillerFirst())
        use(FourBytes<true>{});
    else
        use(FourBytes<false>{});
}

// Returns the number of pixels before the first address that is aligned to a vector. On x86 a store
// that crosses a cache line is slower, and cannot stream. On other processors this returns 0.
template <typename Layout>
HWY_INLINE ptrdiff_t pixelsToAlignment(const uint8_t *out)
{
    // 43 is the inverse of 3 modulo any vector's size, so multiplying by it divides by 3.
    const ptrdiff_t gap = HWY_ARCH_X86 != 0 ? -reinterpret_cast<uintptr_t>(out) % kBlock : 0;
    return Layout::kPixelBytes == 3 ? gap * 43 % kBlock : gap / Layout::kPixelBytes;
}

// On x86, hardware prefetching stops at each page, and falls behind on lines that are only written.
template <int Bytes>
HWY_INLINE void prefetchAhead(const uint8_t *bytes)
{
    constexpr int kAhead = 2048;
    for (int at = 0; HWY_ARCH_X86 != 0 && at < Bytes; at += kCacheLine)
        hwy::Prefetch(bytes + kAhead + at);
}

// With `streaming`, an aligned block bypasses the cache. The thread must then call
// flushStreamingStores() before others read the frame, as BandDriver does.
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
    }
    if (!streaming)
        prefetchAhead<kBytes>(out);
    Layout::store(first, green, last, out);
}

// Stores two vectors of bytes in turn. With `Streaming`, the output must be aligned to a vector.
template <bool Streaming>
HWY_INLINE void storeInterleaved(U8 even, U8 odd, uint8_t *out)
{
    if constexpr (Streaming) {
        // The compiler keeps this in registers.
        HWY_ALIGN std::array<uint8_t, size_t{2} * kBlock> bytes;
        hn::StoreInterleaved2(even, odd, kU8, bytes.data());
        for (const int at : {0, kBlock})
            hn::Stream(hn::Load(kU8, &bytes[at]), kU8, out + at);
    } else {
        prefetchAhead<2 * kBlock>(out);
        hn::StoreInterleaved2(even, odd, kU8, out);
    }
}

} // namespace clvideo::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#endif
