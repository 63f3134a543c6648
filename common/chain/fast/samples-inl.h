// SPDX-License-Identifier: LGPL-2.1-or-later
// Loads samples of every layout into 16-bit lanes, scaled to kSampleBits.
// Highway includes this file once for each target.
#if defined(CLVIDEO_CHAIN_FAST_SAMPLES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef CLVIDEO_CHAIN_FAST_SAMPLES_INL_H
#undef CLVIDEO_CHAIN_FAST_SAMPLES_INL_H
#else
#define CLVIDEO_CHAIN_FAST_SAMPLES_INL_H
#endif

#include "chain/fast/yuv_rows.h"
#include "color/yuv_to_rgb-inl.h"

#if HWY_TARGET != HWY_SCALAR
HWY_BEFORE_NAMESPACE();
namespace clvideo::chain::HWY_NAMESPACE {

template <int Shift, int Depth>
HWY_INLINE I16 extract(U16 words)
{
    constexpr int kLeft = kSampleBits - Depth - Shift;
    const U16 mask = hn::Set(kU16, ((1 << Depth) - 1) << (kSampleBits - Depth));
    if constexpr (kLeft >= 0)
        return asSigned(hn::And(hn::ShiftLeft<kLeft>(words), mask));
    else
        return asSigned(hn::And(hn::ShiftRight<-kLeft>(words), mask));
}

#ifdef __ARM_NEON
// NEON splits bytes as it loads them, and scales them as it widens them.
HWY_INLINE I16 scaled(uint8x8_t bytes)
{
    return I16(vreinterpretq_s16_u16(vshll_n_u8(bytes, kSampleBits - 8)));
}
#endif

// Bytes and Words read a row of samples. vector() loads one vector of consecutive samples. pairs()
// loads twice as many, and splits them into even and odd ones.
struct Bytes {
    static constexpr int kDepth = 8;
    static constexpr int kSampleBytes = 1;

    static HWY_INLINE I16 vector(const uint8_t *row, ptrdiff_t index)
    {
#ifdef __ARM_NEON
        return scaled(vld1_u8(row + index));
#else
        return hn::ShiftLeft<kSampleBits - 8>(loadWidened(row + index));
#endif
    }

    static HWY_INLINE Pair pairs(const uint8_t *row, ptrdiff_t index)
    {
#ifdef __ARM_NEON
        const uint8x8x2_t bytes = vld2_u8(row + index);
        return {scaled(bytes.val[0]), scaled(bytes.val[1])};
#else
        const U16 words = loadWords(row + index);
        return {extract<0, 8>(words), extract<8, 8>(words)};
#endif
    }
};

template <int Shift, int Depth>
struct Words {
    static constexpr int kDepth = Depth;
    static constexpr int kSampleBytes = 2;

    static HWY_INLINE I16 vector(const uint8_t *row, ptrdiff_t index)
    {
        return extract<Shift, Depth>(loadWords(row + 2 * index));
    }

    static HWY_INLINE Pair pairs(const uint8_t *row, ptrdiff_t index)
    {
#ifdef __ARM_NEON
        if constexpr (Depth == 8) {
            const uint8x8x4_t bytes = vld4_u8(row + 2 * index);
            return {scaled(bytes.val[Shift / 8]), scaled(bytes.val[2 + Shift / 8])};
        }
#endif
        const auto [even, odd] = loadEvenAndOdd(row + 2 * index);
        return {extract<Shift, Depth>(even), extract<Shift, Depth>(odd)};
    }
};

HWY_INLINE Chroma ordered(const Pair &stored, bool bFirst)
{
    return bFirst ? Chroma{stored.odd, stored.even} : Chroma{stored.even, stored.odd};
}

// Planar, Interleaved and Packed are the layouts of chroma. load() starts at chroma sample `index`.
template <typename Samples>
struct Planar {
    static HWY_INLINE Chroma load(const Rows &rows, ptrdiff_t index, bool /*bFirst*/)
    {
        return {Samples::vector(rows.a, index), Samples::vector(rows.b, index)};
    }
};

template <typename Samples>
struct Interleaved {
    static HWY_INLINE Chroma load(const Rows &rows, ptrdiff_t index, bool bFirst)
    {
        return ordered(Samples::pairs(rows.a, 2 * index), bFirst);
    }
};

// This reads from the luma's row, so that the compiler loads and splits it once for both.
template <typename Samples>
struct Packed {
    static HWY_INLINE Chroma load(const Rows &rows, ptrdiff_t index, bool bFirst)
    {
        return ordered(Samples::pairs(rows.luma, 2 * index), bFirst);
    }
};

} // namespace clvideo::chain::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#endif
