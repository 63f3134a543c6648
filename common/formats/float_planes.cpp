// SPDX-License-Identifier: LGPL-2.1-or-later
#include "formats/float_planes.h"

#include "cpu/simd.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "formats/float_planes.cpp"
#include <hwy/foreach_target.h>

#include "color/yuv_to_rgb-inl.h"

HWY_BEFORE_NAMESPACE();
namespace clvideo::chain::HWY_NAMESPACE {
namespace {

constexpr ptrdiff_t kFloat = sizeof(float);

// The vector functions return the number of floats that they have written.

#if CLVIDEO_NATIVE

bool canStream(const uint8_t *out)
{
    return HWY_ARCH_X86 != 0 && reinterpret_cast<uintptr_t>(out) % kCacheLine == 0;
}

HWY_INLINE void store(F32 values, bool streaming, uint8_t *out)
{
    if (streaming)
        hn::Stream(hn::BitCast(kU8, values), kU8, out);
    else
        hn::StoreU(hn::BitCast(kU8, values), kU8, out);
}

ptrdiff_t fillVectors(float value, ptrdiff_t count, bool streaming, uint8_t *out)
{
    const F32 values = hn::Set(kF32, value);
    streaming = streaming && canStream(out);
    ptrdiff_t x = 0;
    for (; x + kLanes <= count; x += kLanes) {
        if (!streaming)
            prefetchAhead<2 * kBlock>(out + kFloat * x);
        store(values, streaming, out + kFloat * x);
        store(values, streaming, out + kFloat * x + kBlock);
    }
    return x;
}

template <bool Streaming>
HWY_NOINLINE ptrdiff_t convertVectors(const YuvToRgb &matrix, const ConstRow in, ptrdiff_t count,
                                      const FloatRows rows)
{
    const YuvToRgbVectors stage(matrix);
    const hn::Half<DI16> half;
    ptrdiff_t x = 0;
    for (; x + kLanes <= count; x += kLanes) {
        const std::array<I16, 3> codes = stage.codes(
            hn::LoadU(kI16, in[0] + x), {hn::LoadU(kI16, in[2] + x), hn::LoadU(kI16, in[1] + x)});
#pragma GCC unroll 3
        for (int channel = 0; channel < 3; channel++) {
            const auto floats = [&](auto part) HWY_ATTR {
                const F32 values = hn::ConvertTo(kF32, hn::PromoteTo(kI32, part));
                return hn::Mul(hn::Sub(values, hn::Set(kF32, rows.offsets[channel])),
                               hn::Set(kF32, rows.scales[channel]));
            };
            uint8_t *out = rows.out[channel] + kFloat * x;
            if constexpr (!Streaming)
                prefetchAhead<2 * kBlock>(out);
            store(floats(hn::LowerHalf(half, codes[channel])), Streaming, out);
            store(floats(hn::UpperHalf(half, codes[channel])), Streaming, out + kBlock);
        }
    }
    return x;
}

ptrdiff_t convertInVectors(const YuvToRgb &matrix, const ConstRow &in, int count,
                           const FloatRows &rows)
{
    const bool streaming =
        rows.streaming && std::all_of(rows.out.begin(), rows.out.end(), canStream);
    return (streaming ? convertVectors<true> : convertVectors<false>)(matrix, in, count, rows);
}

#else

ptrdiff_t fillVectors(float /*value*/, ptrdiff_t /*count*/, bool /*streaming*/, uint8_t * /*out*/)
{
    return 0;
}

ptrdiff_t convertInVectors(const YuvToRgb & /*matrix*/, const ConstRow & /*in*/, int /*count*/,
                           const FloatRows & /*rows*/)
{
    return 0;
}

#endif

void storeFloats(const YuvToRgb &matrix, const ConstRow &in, int left, int count,
                 const FloatRows &rows)
{
    const auto floatOf = [&](int channel, int code) {
        return (static_cast<float>(code) - rows.offsets[channel]) * rows.scales[channel];
    };
    FloatRows picture = rows;
    for (int channel = 0; channel < 3; channel++) {
        const float border = floatOf(channel, rows.borderCodes[channel]);
        for (const auto &[begin, end] : {std::pair{0, left}, std::pair{left + count, rows.width}}) {
            uint8_t *out = rows.out[channel] + kFloat * begin;
            for (ptrdiff_t x = fillVectors(border, end - begin, rows.streaming, out);
                 x < end - begin; x++)
                std::memcpy(out + kFloat * x, &border, kFloat);
        }
        picture.out[channel] += kFloat * left;
    }
    for (ptrdiff_t x = convertInVectors(matrix, in, count, picture); x < count; x++) {
        const std::array<uint8_t, 3> codes = matrix(in[0][x], in[2][x], in[1][x]);
        for (int channel = 0; channel < 3; channel++) {
            const float value = floatOf(channel, codes[channel]);
            std::memcpy(picture.out[channel] + kFloat * x, &value, kFloat);
        }
    }
}

} // namespace
} // namespace clvideo::chain::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace clvideo::chain {

HWY_EXPORT(storeFloats);

void storeAsFloats(const YuvToRgb &matrix, const ConstRow &in, int x, int count,
                   const FloatRows &rows)
{
    HWY_DYNAMIC_DISPATCH(storeFloats)(matrix, in, x, count, rows);
}

} // namespace clvideo::chain
#endif
