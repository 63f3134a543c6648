// SPDX-License-Identifier: LGPL-2.1-or-later
// What the loops of tile_loops.h share. Highway includes this file once for each target.
#if defined(CLVIDEO_RESAMPLE_TILE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef CLVIDEO_RESAMPLE_TILE_INL_H
#undef CLVIDEO_RESAMPLE_TILE_INL_H
#else
#define CLVIDEO_RESAMPLE_TILE_INL_H
#endif

#include "cpu/native-inl.h"
#include "resample/tile_loops.h"

HWY_BEFORE_NAMESPACE();
namespace clvideo::chain::HWY_NAMESPACE {

using namespace cpu::HWY_NAMESPACE;

// One coordinate of a cell's places in some columns, as sums that move down a row at a time.
template <typename D>
class Descent {
public:
    using V = hn::Vec<D>;

    // The columns and the row count from the cell's centre. The result is (place + bias) << lift.
    HWY_INLINE Descent(const int32_t *terms, V columns, int row, int32_t bias = 0, int lift = 0)
    {
        const auto term = [&](int index) { return static_cast<uint32_t>(terms[index]); };
        const auto spread = [&](uint32_t value) HWY_ATTR {
            return hn::Set(D(), static_cast<int32_t>(value << lift));
        };
        const V triangles = hn::ShiftRight<1>(hn::Mul(columns, hn::Add(columns, hn::Set(D(), 1))));
        const auto across = [&](uint32_t constant, uint32_t linear, uint32_t square) HWY_ATTR {
            return hn::Add(hn::Add(spread(constant), hn::Mul(spread(linear), columns)),
                           hn::Mul(spread(square), triangles));
        };
        const int triangle = row * (row + 1) / 2;
        value_ = across(term(0) + bias + term(3) * row + term(6) * triangle,
                        term(1) + term(4) * row + term(7) * triangle, term(2) + term(5) * row);
        slope_ = across(term(3) + term(6) * (row + 1), term(4) + term(7) * (row + 1), term(5));
        bend_ = hn::Add(spread(term(6)), hn::Mul(spread(term(7)), columns));
    }

    // Returns this row's values, and moves on to the next.
    HWY_INLINE V next()
    {
        const V now = value_;
        value_ = hn::Add(value_, slope_);
        slope_ = hn::Add(slope_, bend_);
        return now;
    }

private:
    V value_;
    V slope_;
    V bend_;
};

// Bounds the first taps of all the samples in a tile of one cell, along one axis.
struct TapRange {
    TapRange(const int32_t *terms, const AxisLookup &lookup)
    {
        const auto size = [&](int index) { return std::abs(int64_t{terms[index]}); };
        const int64_t radius = 16 * size(1) + 120 * size(2) + 8 * size(3) + 128 * size(4) +
                               960 * size(5) + 28 * size(6) + 448 * size(7);
        const int64_t centre = int64_t{terms[0]} + lookup.bias;
        first = (centre - radius) >> (lookup.shift + kLookupBits);
        last = (centre + radius) >> (lookup.shift + kLookupBits);
    }

    // Returns whether no tap needs to be clamped, even this many samples further out.
    bool isInside(const AxisLookup &lookup, int64_t margin = 0) const
    {
        return first - margin >= lookup.lowest && last + margin < lookup.highest;
    }

    int64_t first;
    int64_t last;
};

#if CLVIDEO_NATIVE

// Returns the upper 16 bits of each lane of `even` and of `odd`, side by side.
HWY_INLINE U16 highHalves(I32 even, I32 odd)
{
    return hn::OddEven(hn::BitCast(kU16, odd), hn::BitCast(kU16, hn::ShiftRight<16>(even)));
}

// Returns working samples from the bytes of the taps, where each word has a left and a right one.
// `across` has their weights in the same way. `down` is the lower taps', as a negative fraction.
HWY_INLINE I16 blendBytes(U8 upper, U8 lower, U8 across, I16 down)
{
    const I16 top = addByteProducts(upper, across);
    const I16 rise = hn::Sub(top, addByteProducts(lower, across));
    return hn::Add(hn::Add(top, top), hn::MulFixedPoint15(hn::Add(rise, rise), down));
}

HWY_INLINE void storeTile(I16 samples, Sample *out)
{
    hn::StoreU(samples, kI16, out);
}

HWY_INLINE void storeTile(I16 samples, uint8_t *out)
{
    const hn::Half<DU8> half;
    hn::StoreU(hn::DemoteTo(half, hn::MulFixedPoint15(samples, hn::Set(kI16, 1 << 8))), half, out);
}

#endif

} // namespace clvideo::chain::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
