// SPDX-License-Identifier: LGPL-2.1-or-later
// The chroma readers, which give every pixel of a row its chroma. They all have the same members.
// kStep is the number of pixels for each chroma sample. beginRow() prepares a row, and then at()
// returns the chroma of the block that starts at column x.
// Highway includes this file once for each target.
#if defined(CLVIDEO_CHAIN_FAST_CHROMA_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef CLVIDEO_CHAIN_FAST_CHROMA_INL_H
#undef CLVIDEO_CHAIN_FAST_CHROMA_INL_H
#else
#define CLVIDEO_CHAIN_FAST_CHROMA_INL_H
#endif

#include "chain/fast/samples-inl.h"

#if HWY_TARGET != HWY_SCALAR
HWY_BEFORE_NAMESPACE();
namespace clvideo::chain::HWY_NAMESPACE {

// The base of the readers that take chroma straight from the frame.
struct Direct {
    static constexpr int kStep = 1;

    Direct(const YuvPlan &plan, uint8_t * /*scratch*/) : bFirst(plan.b.shift < plan.a.shift) {}

    void beginRow(const RowInput & /*input*/, int /*begin*/, int /*end*/) {}

    bool bFirst;
};

struct Neutral : Direct {
    using Direct::Direct;

    static HWY_INLINE BlockChroma at(const Rows & /*rows*/, ptrdiff_t /*x*/)
    {
        const I16 grey = hn::Set(kI16, kNeutralChroma);
        return {{grey, grey}, {grey, grey}};
    }
};

// Repeats each sample for two pixels.
template <typename Layout>
struct Doubled : Direct {
    using Direct::Direct;
    static constexpr int kStep = 2;

    HWY_INLINE BlockChroma at(const Rows &rows, ptrdiff_t x) const
    {
        const Chroma both = Layout::load(rows, x >> 1, bFirst);
        return {both, both};
    }
};

// Repeats each sample of planar bytes for four pixels.
struct Quadrupled : Direct {
    using Direct::Direct;
    static constexpr int kStep = 4;

    static HWY_INLINE BlockChroma at(const Rows &rows, ptrdiff_t x)
    {
        const Chroma both{twice(rows.a + (x >> 2)), twice(rows.b + (x >> 2))};
        return {both, both};
    }

    static HWY_INLINE I16 twice(const uint8_t *samples)
    {
        const I32 once = hn::PromoteTo(kI32, hn::LoadU(hn::Rebind<uint8_t, DI32>(), samples));
        return hn::BitCast(kI16, hn::Or(hn::ShiftLeft<kSampleBits - 8>(once),
                                        hn::ShiftLeft<kSampleBits + 8>(once)));
    }
};

struct FullPlanar : Direct {
    using Direct::Direct;

    static HWY_INLINE BlockChroma at(const Rows &rows, ptrdiff_t x)
    {
        const Pair a = Bytes::pairs(rows.a, x);
        const Pair b = Bytes::pairs(rows.b, x);
        return {{a.even, b.even}, {a.odd, b.odd}};
    }
};

struct FullInterleaved : Direct {
    using Direct::Direct;

    HWY_INLINE BlockChroma at(const Rows &rows, ptrdiff_t x) const
    {
        const Pair low = Words<0, 8>::pairs(rows.a, x);
        const Pair high = Words<8, 8>::pairs(rows.a, x);
        return {ordered({low.even, high.even}, bFirst), ordered({low.odd, high.odd}, bFirst)};
    }
};

HWY_INLINE I16 blend(I16 from, I16 to, I16 weight)
{
    return hn::Add(from, hn::MulFixedPoint15(hn::Sub(to, from), weight));
}

HWY_INLINE I16 blendWeight(int eighths)
{
    return hn::Set(kI16, static_cast<int16_t>(std::abs(eighths) << 12));
}

// Interpolates vertically into a scratch row, and then horizontally from there. Factor is the
// number of pixels for each chroma sample.
template <typename Layout, int Factor>
class Resampled {
public:
    static constexpr int kStep = Factor;

    // Each scratch row has room for a sample before the first one.
    Resampled(const YuvPlan &plan, uint8_t *scratch)
        : plan_(plan), a_(reinterpret_cast<int16_t *>(scratch + kCacheLine)),
          b_(a_ + roundUp(plan.chromaWidth + kCacheLine, kCacheLine / 2))
    {
        // A vector holds only even or only odd pixels, so with four phases its lanes alternate.
        for (int parity = 0; parity < 2; parity++) {
            const int phase = plan.eighthsX(parity);
            const int nextPhase = plan.eighthsX(parity + 2);
            weights_[parity] = hn::OddEven(blendWeight(nextPhase), blendWeight(phase));
            usesPrevious_[parity] = hn::OddEven(hn::Set(kI16, nextPhase < 0 ? -1 : 0),
                                                hn::Set(kI16, phase < 0 ? -1 : 0));
        }
    }

    // Prepares the chroma of columns [begin, end).
    void beginRow(const RowInput &input, int begin, int end)
    {
        const Rows own = input.own;
        const Rows neighbour = input.neighbour;
        const bool bFirst = plan_.b.shift < plan_.a.shift;
        const bool blends = input.eighths != 0;
        const I16 weight = blendWeight(input.eighths);
        const int first = begin / Factor;
        const int last = end / Factor;

        int index = first;
        for (; index < last && last - first >= kLanes; index += kLanes) {
            const int at = std::min(index, last - kLanes);
            Chroma chroma = Layout::load(own, at, bFirst);
            if (blends) {
                const Chroma other = Layout::load(neighbour, at, bFirst);
                chroma = {blend(chroma.a, other.a, weight), blend(chroma.b, other.b, weight)};
            }
            hn::StoreU(chroma.a, kI16, a_ + at);
            hn::StoreU(chroma.b, kI16, b_ + at);
        }
        for (; index < last; index++)
            fillOne(input, index);
        fillOne(input, first - 1);
        fillOne(input, last);
    }

    HWY_INLINE BlockChroma at(const Rows & /*rows*/, ptrdiff_t x) const
    {
        const size_t index = static_cast<size_t>(x) / Factor;
        const Pair a = widen(a_ + index);
        const Pair b = widen(b_ + index);
        return {{a.even, b.even}, {a.odd, b.odd}};
    }

private:
    void fillOne(const RowInput &input, int index)
    {
        const ChromaPair chroma = chromaAt(plan_, input, index);
        a_[index] = static_cast<int16_t>(chroma.a);
        b_[index] = static_cast<int16_t>(chroma.b);
    }

    // Returns one sample for each pair of pixels.
    static HWY_INLINE I16 perPair(const int16_t *samples)
    {
        if constexpr (Factor == 2) {
            return hn::LoadU(kI16, samples);
        } else {
            const hn::Repartition<int32_t, decltype(kI16)> wide;
            const auto once = hn::PromoteTo(wide, hn::LoadU(hn::Half<DI16>(), samples));
            return hn::BitCast(kI16, hn::Or(once, hn::ShiftLeft<16>(once)));
        }
    }

    HWY_INLINE Pair widen(const int16_t *samples) const
    {
        const I16 before = perPair(samples - 1);
        const I16 own = perPair(samples);
        const I16 after = perPair(samples + 1);
        if constexpr (Factor == 2) {
            // An even pixel is never past its sample, and an odd one is never before it.
            return {blend(own, before, weights_[0]), blend(own, after, weights_[1])};
        } else {
            return {blend(own, hn::IfVecThenElse(usesPrevious_[0], before, after), weights_[0]),
                    blend(own, hn::IfVecThenElse(usesPrevious_[1], before, after), weights_[1])};
        }
    }

    const YuvPlan &plan_;
    int16_t *a_;
    int16_t *b_;
    std::array<I16, 2> weights_;
    std::array<I16, 2> usesPrevious_;
};

} // namespace clvideo::chain::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#endif
