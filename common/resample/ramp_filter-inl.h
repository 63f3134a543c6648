// SPDX-License-Identifier: LGPL-2.1-or-later
// Filters rows of bytes along a ramp. It needs no TapTable, so it is quick to prepare, and it
// spends little on each row. That suits the many small pictures of a batch. Highway includes this
// file once for each target.
#if defined(CLVIDEO_RESAMPLE_RAMP_FILTER_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef CLVIDEO_RESAMPLE_RAMP_FILTER_INL_H
#undef CLVIDEO_RESAMPLE_RAMP_FILTER_INL_H
#else
#define CLVIDEO_RESAMPLE_RAMP_FILTER_INL_H
#endif

#include "cpu/native-inl.h"
#include "resample/ramp.h"
#include "rows/row.h"

#include <hwy/cache_control.h>

#if CLVIDEO_NATIVE
HWY_BEFORE_NAMESPACE();
namespace clvideo::chain::HWY_NAMESPACE {

using namespace cpu::HWY_NAMESPACE;

// The taps along a row of words. One load brings a *window* of 16 bytes, and a shuffle picks a pair
// of taps for each output from it. The eight outputs of a block have one, two or four windows.
class RampFilter {
public:
    // `bytes` are the places of one or two components in a word. Returns false if the reduction is
    // too large for the windows, or the row too short.
    bool prepare(const TapRamp &ramp, int wordBytes, std::array<int, 2> bytes, int rowBytes)
    {
        const int reach = wordBytes + std::max(bytes[0], bytes[1]) + 1;
        // No two neighbours' places are further apart than this.
        const int64_t advance = (std::abs(ramp.step) >> TapRamp::kExtraBits) + 1;
        const auto fits = [&](int outputs) {
            return divideUp<int64_t>(advance * (outputs - 1), kWholeWeight) * wordBytes + reach <=
                   kWindowBytes;
        };
        if (ramp.fields != 1 || rowBytes < kWindowBytes || !fits(2))
            return false;
        bytes_ = bytes;
        size_ = roundUp(ramp.size, kLanes);
        const auto [begin, end] = ramp.span();
        begin_ = begin * wordBytes;
        end_ = end * wordBytes;
        const int lastStart = rowBytes - kWindowBytes;
        if (fits(8))
            arrange<1>(ramp, wordBytes, lastStart);
        else if (fits(4))
            arrange<2>(ramp, wordBytes, lastStart);
        else
            arrange<4>(ramp, wordBytes, lastStart);
        return true;
    }

    // Writes a row of samples for each component, in whole vectors. If `bottom` is not null, the
    // taps are first blended with those of that row, which has this weight.
    template <int Count>
    HWY_INLINE void filter(const uint8_t *top, const uint8_t *bottom, int weight,
                           std::array<Sample *, Count> out) const
    {
        const auto run = [&](auto windows) HWY_ATTR {
            if (bottom)
                filterRows<decltype(windows)::value, Count, true>(top, bottom, weight, out);
            else
                filterRows<decltype(windows)::value, Count, false>(top, top, 0, out);
        };
        if (windows_ == 1)
            run(std::integral_constant<int, 1>());
        else if (windows_ == 2)
            run(std::integral_constant<int, 2>());
        else
            run(std::integral_constant<int, 4>());
    }

    // No processor guesses the next row of a small box by itself.
    HWY_INLINE void prefetch(const uint8_t *row) const
    {
        for (int at = begin_; at < end_ + kCacheLine - 1; at += kCacheLine)
            hwy::Prefetch(row + at);
    }

private:
    static constexpr int kWindowBytes = 16;
    static constexpr int kBlockOutputs = 8;

    // The numbers for kLanes outputs.
    struct Vector {
        std::array<int16_t, kLanes> selectors; // Each has the bytes of two taps in their window.
        std::array<int16_t, kLanes> weights;   // These are the second taps', for lerp().
        // Each of the windows has its start for each block.
        std::array<int32_t, size_t{4} * kVectorBlocks> starts;
    };

    template <int Windows>
    void arrange(const TapRamp ramp, int wordBytes, int lastStart)
    {
        constexpr int kOutputs = kBlockOutputs / Windows;
        windows_ = Windows;
        vectors_.resize(size_ / kLanes);
        int entry = 0;
        for (Vector &vector : vectors_) {
            std::array<int, kLanes> firsts;
            std::array<int, kLanes> seconds;
            for (int lane = 0; lane < kLanes; lane++, entry++) {
                const int place = ramp.placeOf(std::min(entry, ramp.size - 1));
                firsts[lane] = (place >> kWeightBits) * wordBytes;
                seconds[lane] = ((place + TapRamp::kFraction) >> kWeightBits) * wordBytes;
                vector.weights[lane] = static_cast<int16_t>(2 * (place & TapRamp::kFraction));
            }
            for (int lane = 0; lane < kLanes; lane += kOutputs) {
                const int start = std::min({firsts[lane], firsts[lane + kOutputs - 1], lastStart});
                vector.starts[lane % kBlockOutputs / kOutputs * kVectorBlocks +
                              lane / kBlockOutputs] = start;
                for (int own = lane; own < lane + kOutputs; own++)
                    vector.selectors[own] =
                        static_cast<int16_t>(firsts[own] - start + 256 * (seconds[own] - start));
            }
        }
    }

    // Returns the bytes of two taps in each lane.
    template <int Windows>
    static HWY_INLINE U16 pick(const std::array<U8, Windows> &windows, U8 selectors)
    {
        const auto from = [&](int window)
                              HWY_ATTR { return hn::TableLookupBytes(windows[window], selectors); };
        [[maybe_unused]] const auto inTurn = [](auto turn, U8 first, U8 second) HWY_ATTR {
            const hn::Repartition<decltype(turn), DU8> turns;
            return hn::BitCast(kU8,
                               hn::OddEven(hn::BitCast(turns, second), hn::BitCast(turns, first)));
        };
        if constexpr (Windows == 1)
            return hn::BitCast(kU16, from(0));
        else if constexpr (Windows == 2)
            return hn::BitCast(kU16, inTurn(uint64_t(), from(0), from(1)));
        else
            return hn::BitCast(kU16, inTurn(uint64_t(), inTurn(uint32_t(), from(0), from(1)),
                                            inTurn(uint32_t(), from(2), from(3))));
    }

    template <int Windows, int Count, bool TwoRows>
    HWY_INLINE void filterRows(const uint8_t *top, const uint8_t *bottom, int weight,
                               std::array<Sample *, Count> out) const
    {
        const I16 down = hn::Set(kI16, static_cast<int16_t>(2 * weight));
        const std::array<U8, 2> offsets = {hn::Set(kU8, static_cast<uint8_t>(bytes_[0])),
                                           hn::Set(kU8, static_cast<uint8_t>(bytes_[1]))};
        const auto first = [](U16 taps) HWY_ATTR { return asSigned(hn::And(taps, splat(255))); };
        const auto second = [](U16 taps) HWY_ATTR { return asSigned(hn::ShiftRight<8>(taps)); };
        const auto blend = [](I16 from, I16 to, I16 part) HWY_ATTR {
            return lerp(hn::ShiftLeft<sampleShift(8)>(from), hn::ShiftLeft<sampleShift(8)>(to),
                        part);
        };
        const Vector *vector = vectors_.data();
        for (ptrdiff_t x = 0, size = size_; x < size; x += kLanes, vector++) {
            std::array<U8, Windows> above;
            std::array<U8, Windows> below;
#pragma GCC unroll 4
            for (int window = 0; window < Windows; window++) {
                above[window] = loadBlocks(top, &vector->starts[size_t{kVectorBlocks} * window]);
                below[window] = loadBlocks(bottom, &vector->starts[size_t{kVectorBlocks} * window]);
            }
            const U8 selectors = hn::BitCast(kU8, hn::LoadU(kI16, vector->selectors.data()));
            const I16 across = hn::LoadU(kI16, vector->weights.data());
#pragma GCC unroll 2
            for (int component = 0; component < Count; component++) {
                const U8 own = hn::Add(selectors, offsets[component]);
                const U16 upper = pick<Windows>(above, own);
                const U16 lower = pick<Windows>(below, own);
                hn::Store(TwoRows ? lerp(blend(first(upper), first(lower), down),
                                         blend(second(upper), second(lower), down), across)
                                  : blend(first(upper), second(upper), across),
                          kI16, out[component] + x);
            }
        }
    }

    std::vector<Vector> vectors_;
    int size_ = 0;
    int windows_ = 0;
    std::array<int, 2> bytes_{};
    // The taps lie between these bytes of a row.
    int begin_ = 0;
    int end_ = 0;
};

} // namespace clvideo::chain::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#endif
