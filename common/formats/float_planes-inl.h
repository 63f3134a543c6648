// SPDX-License-Identifier: LGPL-2.1-or-later
// Stores vectors of 8-bit codes as the planes of a tensor of floats.
// Highway includes this file once for each target.
#if defined(CLVIDEO_FORMATS_FLOAT_PLANES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef CLVIDEO_FORMATS_FLOAT_PLANES_INL_H
#undef CLVIDEO_FORMATS_FLOAT_PLANES_INL_H
#else
#define CLVIDEO_FORMATS_FLOAT_PLANES_INL_H
#endif

#include "color/yuv_to_rgb-inl.h"
#include "formats/float_planes.h"

#if CLVIDEO_NATIVE
HWY_BEFORE_NAMESPACE();
namespace clvideo::chain::HWY_NAMESPACE {

// Returns whether the rows want streaming stores, and consist of whole cache lines.
inline bool canStream(const FloatRows &rows)
{
    const auto inWholeLines = [&](const uint8_t *out) {
        return (reinterpret_cast<uintptr_t>(out) | sizeof(float) * rows.width) % kCacheLine == 0;
    };
    return HWY_ARCH_X86 != 0 && rows.streaming &&
           std::all_of(rows.out.begin(), rows.out.end(), inWholeLines);
}

// The vectors follow the output's columns, and not the picture's. So wherever a border ends, each
// cache line is written whole, and can be streamed.
template <bool Streaming>
class FloatStore {
public:
    using Codes = std::array<I16, 3>;
    using Rows = std::array<uint8_t *, 3>;

    // The rows must be at least kLanes wide.
    HWY_INLINE explicit FloatStore(const FloatRows &rows) : width_(rows.width)
    {
        for (int channel = 0; channel < 3; channel++) {
            offsets_[channel] = hn::Set(kF32, rows.offsets[channel]);
            scales_[channel] = hn::Set(kF32, rows.scales[channel]);
            border_[channel] = hn::Set(kI16, static_cast<int16_t>(rows.borderCodes[channel]));
            borderFloats_[channel] = floatsOf(hn::LowerHalf(kHalf, border_[channel]), channel);
        }
    }

    // Writes a row of each plane. The picture has `count` columns from `left`
    // on, and codesAt(column) returns a vector of them.
    template <typename CodesAt>
    HWY_INLINE void write(const Rows out, ptrdiff_t left, ptrdiff_t count,
                          const CodesAt &codesAt) const
    {
        const ptrdiff_t right = left + count;
        for (ptrdiff_t x = 0; x < width_;) {
            // The last vector may overlap the one before it.
            x = std::min(x, width_ - kLanes);
            if (x >= left && x + kLanes <= right) {
                for (; x + kLanes <= right; x += kLanes)
                    store(codesAt(x - left), out, x);
                continue;
            }
            if (count == 0 || x + kLanes <= left || x >= right)
                storeBorder(out, x);
            else
                store(bordered(codesAt(std::max<ptrdiff_t>(x - left, 0)), left - x, right - x), out,
                      x);
            x += kLanes;
        }
    }

private:
    static constexpr hn::Half<DI16> kHalf{};

    // Puts the codes into the lanes from `begin` up to `end`. Nothing may be read before the start
    // of a row, so they move through the stack.
    HWY_INLINE Codes bordered(Codes codes, ptrdiff_t begin, ptrdiff_t end) const
    {
        const auto shown = hn::FirstN(kI16, std::min<ptrdiff_t>(end, kLanes));
#pragma GCC unroll 3
        for (int channel = 0; channel < 3; channel++) {
            if (begin > 0) {
                HWY_ALIGN std::array<int16_t, kBlock> both;
                hn::Store(border_[channel], kI16, both.data());
                hn::Store(codes[channel], kI16, both.data() + kLanes);
                codes[channel] = hn::LoadU(kI16, both.data() + kLanes - begin);
            }
            codes[channel] = hn::IfThenElse(shown, codes[channel], border_[channel]);
        }
        return codes;
    }

    template <typename Narrow>
    HWY_INLINE F32 floatsOf(Narrow codes, int channel) const
    {
        const F32 values = hn::ConvertTo(kF32, hn::PromoteTo(kI32, codes));
        return hn::Mul(hn::Sub(values, offsets_[channel]), scales_[channel]);
    }

    static HWY_INLINE void store(F32 first, F32 second, uint8_t *row, ptrdiff_t x)
    {
        uint8_t *out = row + ptrdiff_t{sizeof(float)} * x;
        if constexpr (Streaming) {
            hn::Stream(hn::BitCast(kU8, first), kU8, out);
            hn::Stream(hn::BitCast(kU8, second), kU8, out + kBlock);
        } else {
            prefetchAhead<2 * kBlock>(out);
            hn::StoreU(hn::BitCast(kU8, first), kU8, out);
            hn::StoreU(hn::BitCast(kU8, second), kU8, out + kBlock);
        }
    }

    HWY_INLINE void store(const Codes &codes, const Rows &rows, ptrdiff_t x) const
    {
#pragma GCC unroll 3
        for (int channel = 0; channel < 3; channel++)
            store(floatsOf(hn::LowerHalf(kHalf, codes[channel]), channel),
                  floatsOf(hn::UpperHalf(kHalf, codes[channel]), channel), rows[channel], x);
    }

    HWY_INLINE void storeBorder(const Rows &rows, ptrdiff_t x) const
    {
#pragma GCC unroll 3
        for (int channel = 0; channel < 3; channel++)
            store(borderFloats_[channel], borderFloats_[channel], rows[channel], x);
    }

    const ptrdiff_t width_;
    std::array<F32, 3> offsets_;
    std::array<F32, 3> scales_;
    Codes border_;
    std::array<F32, 3> borderFloats_;
};

} // namespace clvideo::chain::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#endif
