// SPDX-License-Identifier: LGPL-2.1-or-later
// The vector types of the CPU code. A block of pixels is two vectors of 16-bit lanes: one has the
// even pixels and one the odd. In this layout, bytes are split and joined without a shuffle.
// Highway includes this file once for each target.
#if defined(CLVIDEO_CPU_LANES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef CLVIDEO_CPU_LANES_INL_H
#undef CLVIDEO_CPU_LANES_INL_H
#else
#define CLVIDEO_CPU_LANES_INL_H
#endif

#include "cpu/simd.h"
#include "image/image.h"

#include <hwy/highway.h>

#include <array>

HWY_BEFORE_NAMESPACE();
namespace clvideo::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using DU8 = hn::ScalableTag<uint8_t>;
using DU16 = hn::ScalableTag<uint16_t>;
using DI16 = hn::ScalableTag<int16_t>;
using U8 = hn::Vec<DU8>;
using U16 = hn::Vec<DU16>;
using I16 = hn::Vec<DI16>;

constexpr DU8 kU8;
constexpr DU16 kU16;
constexpr DI16 kI16;
constexpr int kLanes = static_cast<int>(hn::MaxLanes(kI16));
constexpr int kBlock = 2 * kLanes;

using DI32 = hn::ScalableTag<int32_t>;
using DF32 = hn::ScalableTag<float>;
using I32 = hn::Vec<DI32>;
using F32 = hn::Vec<DF32>;

constexpr DI32 kI32;
constexpr DF32 kF32;
constexpr int kWideLanes = static_cast<int>(hn::MaxLanes(kI32));

struct Pair {
    I16 even;
    I16 odd;
};

// One channel of kBlock pixels.
struct Block {
    U16 even;
    U16 odd;
};

HWY_INLINE I16 asSigned(U16 lanes)
{
    return hn::BitCast(kI16, lanes);
}

HWY_INLINE U16 asUnsigned(I16 lanes)
{
    return hn::BitCast(kU16, lanes);
}

// Returns the value's low 16 bits in every lane.
HWY_INLINE U16 splat(uint32_t value)
{
    return hn::Set(kU16, static_cast<uint16_t>(value));
}

// A row of the chain holds a value of 16 bits with 32768 subtracted. See rows/row.h.
HWY_INLINE I16 toSamples(U16 values)
{
    return asSigned(hn::Xor(values, splat(0x8000)));
}

HWY_INLINE U16 toValues(I16 samples)
{
    return hn::Xor(asUnsigned(samples), splat(0x8000));
}

// These take two aligned vectors of such samples, which lie `distance` apart.
HWY_INLINE Block loadValues(const int16_t *samples, ptrdiff_t distance)
{
    return {toValues(hn::Load(kI16, samples)), toValues(hn::Load(kI16, samples + distance))};
}

HWY_INLINE void storeValues(const Block &block, int16_t *samples, ptrdiff_t distance)
{
    hn::Store(toSamples(block.even), kI16, samples);
    hn::Store(toSamples(block.odd), kI16, samples + distance);
}

// The scalar target has one lane of any type, so it cannot reinterpret two bytes as a word.
#if HWY_TARGET != HWY_SCALAR
HWY_INLINE U16 loadWords(const uint8_t *bytes)
{
    return hn::BitCast(kU16, hn::LoadU(kU8, bytes));
}

// Loads two vectors of words, and returns their even and their odd words.
HWY_INLINE std::array<U16, 2> loadEvenAndOdd(const uint8_t *bytes)
{
#if HWY_TARGET == HWY_AVX2
    // AVX2 is slow to move words between a vector's halves, so the loads put them in place.
    alignas(16) static constexpr std::array<uint8_t, 16> kEvenFirst = {0, 1, 4, 5, 8,  9,  12, 13,
                                                                       2, 3, 6, 7, 10, 11, 14, 15};
    const hn::Half<DU8> half;
    const hn::Repartition<uint64_t, DU8> quarters;
    const auto sorted = [&](const uint8_t *from) HWY_ATTR {
        const U8 blocks = hn::Combine(kU8, hn::LoadU(half, from + kBlock), hn::LoadU(half, from));
        return hn::BitCast(quarters,
                           hn::TableLookupBytes(blocks, hn::LoadDup128(kU8, kEvenFirst.data())));
    };
    const auto first = sorted(bytes);
    const auto second = sorted(bytes + kLanes);
    return {hn::BitCast(kU16, hn::InterleaveLower(quarters, first, second)),
            hn::BitCast(kU16, hn::InterleaveUpper(quarters, first, second))};
#else
    const U16 first = loadWords(bytes);
    const U16 second = loadWords(bytes + kBlock);
    return {hn::ConcatEven(kU16, second, first), hn::ConcatOdd(kU16, second, first)};
#endif
}

HWY_INLINE I16 loadWidened(const uint8_t *bytes)
{
    return hn::PromoteTo(kI16, hn::LoadU(hn::Half<DU8>(), bytes));
}
#endif

} // namespace clvideo::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
