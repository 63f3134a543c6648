// SPDX-License-Identifier: LGPL-2.1-or-later
// Loading samples of every layout into 16-bit lanes, scaled as arithmetic.h says.
// Highway includes this once per target.
#if defined(CLVIDEO_YUV2RGB_SAMPLES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef CLVIDEO_YUV2RGB_SAMPLES_INL_H
#undef CLVIDEO_YUV2RGB_SAMPLES_INL_H
#else
#define CLVIDEO_YUV2RGB_SAMPLES_INL_H
#endif

#include "cpu/lanes-inl.h"
#include "yuv2rgb/arithmetic.h"

#if HWY_TARGET != HWY_SCALAR
HWY_BEFORE_NAMESPACE();
namespace clvideo::yuv2rgb::HWY_NAMESPACE {

using namespace cpu::HWY_NAMESPACE;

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

// A row of samples. run() loads a vector of them, and pairs() twice as many, split by parity.
struct Bytes {
    static constexpr int kSampleBytes = 1;

    static HWY_INLINE I16 run(const uint8_t *row, ptrdiff_t index)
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
    static constexpr int kSampleBytes = 2;

    static HWY_INLINE I16 run(const uint8_t *row, ptrdiff_t index)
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
        const U16 lo = loadWords(row + 2 * index);
        const U16 hi = loadWords(row + 2 * (index + kLanes));
        return {extract<Shift, Depth>(hn::ConcatEven(kU16, hi, lo)),
                extract<Shift, Depth>(hn::ConcatOdd(kU16, hi, lo))};
    }
};

// A vector of each chroma component.
struct Chroma {
    I16 a;
    I16 b;
};

HWY_INLINE Chroma ordered(const Pair &stored, bool bFirst)
{
    return bFirst ? Chroma{stored.odd, stored.even} : Chroma{stored.even, stored.odd};
}

// Where chroma is kept. load() starts at chroma sample `index`.
template <typename Samples>
struct Planar {
    static HWY_INLINE Chroma load(const Rows &rows, ptrdiff_t index, bool /*bFirst*/)
    {
        return {Samples::run(rows.a, index), Samples::run(rows.b, index)};
    }
};

template <typename Samples>
struct Interleaved {
    static HWY_INLINE Chroma load(const Rows &rows, ptrdiff_t index, bool bFirst)
    {
        return ordered(Samples::pairs(rows.a, 2 * index), bFirst);
    }
};

// Naming the luma's row lets the compiler load and split it once for both.
template <typename Samples>
struct Packed {
    static HWY_INLINE Chroma load(const Rows &rows, ptrdiff_t index, bool bFirst)
    {
        return ordered(Samples::pairs(rows.luma, 2 * index), bFirst);
    }
};

} // namespace clvideo::yuv2rgb::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#endif
