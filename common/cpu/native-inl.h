// SPDX-License-Identifier: LGPL-2.1-or-later
// Operations that each take one or two instructions on x86 and on NEON, but that Highway 1.0 has no
// name for. CLVIDEO_NATIVE is 0 on other targets, which use plain loops.
// Highway includes this file once for each target.
#if defined(CLVIDEO_CPU_NATIVE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef CLVIDEO_CPU_NATIVE_INL_H
#undef CLVIDEO_CPU_NATIVE_INL_H
#else
#define CLVIDEO_CPU_NATIVE_INL_H
#endif

#include "cpu/lanes-inl.h"

#include <cstring>

#undef CLVIDEO_NATIVE
#undef CLVIDEO_X86
#if defined(__ARM_NEON) && HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128
#define CLVIDEO_NATIVE 1
#elif HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
#define CLVIDEO_NATIVE 1
#define CLVIDEO_X86(name) _mm512_##name
#elif HWY_ARCH_X86 && HWY_TARGET == HWY_AVX2
#define CLVIDEO_NATIVE 1
#define CLVIDEO_X86(name) _mm256_##name
#elif HWY_ARCH_X86 && HWY_TARGET <= HWY_SSSE3
#define CLVIDEO_NATIVE 1
#define CLVIDEO_X86(name) _mm_##name
#else
#define CLVIDEO_NATIVE 0
#endif

#if CLVIDEO_NATIVE
HWY_BEFORE_NAMESPACE();
namespace clvideo::cpu::HWY_NAMESPACE {

// A vector consists of this many blocks of 128 bits.
constexpr int kVectorBlocks = kLanes / 8;

// The 32-bit sums for the lanes of a 16-bit vector, in an order that only narrowSums() undoes.
struct Sums {
    I32 low;
    I32 high;
};

#ifdef CLVIDEO_X86

// x86 packs two vectors block by block. This puts the first one's values before the second's.
template <typename V>
HWY_INLINE V inOrder(V packed)
{
#if HWY_TARGET <= HWY_AVX3
    return V{_mm512_maskz_permutexvar_epi64(0xff, _mm512_setr_epi64(0, 2, 4, 6, 1, 3, 5, 7),
                                            packed.raw)};
#elif HWY_TARGET == HWY_AVX2
    return V{_mm256_permute4x64_epi64(packed.raw, 0xd8)};
#else
    return packed;
#endif
}

// Adds the products of two 16-bit lanes to each sum. pairLane() says which two.
HWY_INLINE I32 addPairProducts(I32 sums, I16 values, I16 weights)
{
    return hn::Add(sums, I32{CLVIDEO_X86(madd_epi16)(values.raw, weights.raw)});
}

// Returns the sums of the products of neighbouring lanes. All pairs of `weights` must be equal.
HWY_INLINE I32 dotOfPairs(I16 values, I16 weights)
{
    return I32{CLVIDEO_X86(madd_epi16)(values.raw, weights.raw)};
}

constexpr int pairLane(int sum, int member)
{
    return 2 * sum + member;
}

// Adds a * the even lanes of `weights`, and b * its odd lanes. All its pairs must be equal.
HWY_INLINE void addProducts(Sums &sums, I16 a, I16 b, I16 weights)
{
    sums.low = addPairProducts(sums.low, hn::InterleaveLower(kI16, a, b), weights);
    sums.high = addPairProducts(sums.high, hn::InterleaveUpper(kI16, a, b), weights);
}

// The functions that narrow all saturate, and keep the order of the values.

HWY_INLINE I16 narrowSums(const Sums &sums)
{
    return I16{CLVIDEO_X86(packs_epi32)(sums.low.raw, sums.high.raw)};
}

template <int Shift>
HWY_INLINE I16 narrowShifted(I32 first, I32 second)
{
    return inOrder(narrowSums({hn::ShiftRight<Shift>(first), hn::ShiftRight<Shift>(second)}));
}

HWY_INLINE U8 narrowToBytes(I16 first, I16 second)
{
    return inOrder(U8{CLVIDEO_X86(packus_epi16)(first.raw, second.raw)});
}

template <int Shift>
HWY_INLINE U8 roundToBytes(I16 first, I16 second)
{
    const I16 scale = hn::Set(kI16, 1 << (15 - Shift));
    return narrowToBytes(hn::MulFixedPoint15(first, scale), hn::MulFixedPoint15(second, scale));
}

// Adds up the two bytes of each word, with the weights in the same bytes. Those add up to 64 or
// less.
HWY_INLINE I16 addByteProducts(U8 bytes, U8 weights)
{
    return I16{CLVIDEO_X86(maddubs_epi16)(bytes.raw, weights.raw)};
}

// Does the same for one pair of weights.
class BytePairSums {
public:
    HWY_INLINE BytePairSums(int first, int second) : weights_(splat(first | second << 8)) {}

    HWY_INLINE I16 operator()(U8 bytes) const
    {
        return addByteProducts(bytes, hn::BitCast(kU8, weights_));
    }

private:
    U16 weights_;
};

// Returns a vector whose block b starts at row[offsets[b]].
template <typename T>
HWY_INLINE auto loadBlocks(const T *row, const int32_t *offsets)
{
    const auto block = [&](int index)
                           HWY_ATTR { return hn::LoadU(hn::Full128<T>(), row + offsets[index]); };
#if HWY_TARGET <= HWY_AVX3
    const hn::Half<hn::ScalableTag<T>> half;
    return hn::Combine(hn::ScalableTag<T>(), hn::Combine(half, block(3), block(2)),
                       hn::Combine(half, block(1), block(0)));
#elif HWY_TARGET == HWY_AVX2
    return hn::Combine(hn::ScalableTag<T>(), block(1), block(0));
#else
    return block(0);
#endif
}

#else

HWY_INLINE I32 addPairProducts(I32 sums, I16 values, I16 weights)
{
    const int32x4_t first =
        vmlal_s16(sums.raw, vget_low_s16(values.raw), vget_low_s16(weights.raw));
#if HWY_ARCH_ARM_A64
    return I32(vmlal_high_s16(first, values.raw, weights.raw));
#else
    return I32(vmlal_s16(first, vget_high_s16(values.raw), vget_high_s16(weights.raw)));
#endif
}

HWY_INLINE I32 dotOfPairs(I16 values, I16 weights)
{
    const int32x4_t pairs = vreinterpretq_s32_s16(values.raw);
    const int16x4_t pair = vget_low_s16(weights.raw);
    return I32(
        vmlal_lane_s16(vmull_lane_s16(vmovn_s32(pairs), pair, 0), vshrn_n_s32(pairs, 16), pair, 1));
}

constexpr int pairLane(int sum, int member)
{
    return sum + 4 * member;
}

HWY_INLINE void addProducts(Sums &sums, I16 a, I16 b, I16 weights)
{
    const int16x4_t pair = vget_low_s16(weights.raw);
    sums.low = I32(vmlal_lane_s16(vmlal_lane_s16(sums.low.raw, vget_low_s16(a.raw), pair, 0),
                                  vget_low_s16(b.raw), pair, 1));
    sums.high = I32(vmlal_lane_s16(vmlal_lane_s16(sums.high.raw, vget_high_s16(a.raw), pair, 0),
                                   vget_high_s16(b.raw), pair, 1));
}

HWY_INLINE I16 narrowSums(const Sums &sums)
{
    return I16(vcombine_s16(vqmovn_s32(sums.low.raw), vqmovn_s32(sums.high.raw)));
}

template <int Shift>
HWY_INLINE I16 narrowShifted(I32 first, I32 second)
{
    return I16(vcombine_s16(vqshrn_n_s32(first.raw, Shift), vqshrn_n_s32(second.raw, Shift)));
}

HWY_INLINE U8 narrowToBytes(I16 first, I16 second)
{
    return U8(vcombine_u8(vqmovun_s16(first.raw), vqmovun_s16(second.raw)));
}

template <int Shift>
HWY_INLINE U8 roundToBytes(I16 first, I16 second)
{
    return U8(vcombine_u8(vqrshrun_n_s16(first.raw, Shift), vqrshrun_n_s16(second.raw, Shift)));
}

HWY_INLINE I16 addByteProducts(U8 bytes, U8 weights)
{
    const uint16x8_t first = vmull_u8(vget_low_u8(bytes.raw), vget_low_u8(weights.raw));
    const uint16x8_t second = vmull_u8(vget_high_u8(bytes.raw), vget_high_u8(weights.raw));
#if HWY_ARCH_ARM_A64
    return asSigned(U16(vpaddq_u16(first, second)));
#else
    return asSigned(U16(vcombine_u16(vpadd_u16(vget_low_u16(first), vget_high_u16(first)),
                                     vpadd_u16(vget_low_u16(second), vget_high_u16(second)))));
#endif
}

class BytePairSums {
public:
    HWY_INLINE BytePairSums(int first, int second)
        : first_(splat(first)), more_(splat(second - first))
    {
    }

    HWY_INLINE I16 operator()(U8 bytes) const
    {
        const U16 second = hn::ShiftRight<8>(hn::BitCast(kU16, bytes));
        return asSigned(
            hn::Add(hn::Mul(U16(vpaddlq_u8(bytes.raw)), first_), hn::Mul(second, more_)));
    }

private:
    U16 first_;
    U16 more_;
};

template <typename T>
HWY_INLINE auto loadBlocks(const T *row, const int32_t *offsets)
{
    return hn::LoadU(hn::ScalableTag<T>(), row + offsets[0]);
}

#endif

// The first factor is from 0 to 32767, and the second fits 16 bits with its sign.
HWY_INLINE I32 productOfSmall(I32 first, I32 second)
{
#ifdef CLVIDEO_X86
    return I32{CLVIDEO_X86(madd_epi16)(first.raw, second.raw)};
#else
    return hn::Mul(first, second);
#endif
}

// Returns the `weights` for addProducts().
HWY_INLINE I16 weightPair(int16_t a, int16_t b)
{
    return hn::BitCast(kI16, hn::Set(kI32, static_cast<int32_t>(static_cast<uint16_t>(a) |
                                                                static_cast<uint32_t>(b) << 16)));
}

HWY_INLINE I16 loadWeightPair(const int16_t *weights)
{
    int32_t both = 0;
    std::memcpy(&both, weights, sizeof both);
    return hn::BitCast(kI16, hn::Set(kI32, both));
}

// Returns from + (to - from) * weight / 2^15, rounded. The difference must fit 16 bits.
HWY_INLINE I16 lerp(I16 from, I16 to, I16 weight)
{
    return hn::Add(from, hn::MulFixedPoint15(hn::Sub(to, from), weight));
}

} // namespace clvideo::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#endif
