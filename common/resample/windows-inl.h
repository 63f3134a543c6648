// SPDX-License-Identifier: LGPL-2.1-or-later
// Gathers the taps along a row. Where the taps of neighbouring outputs lie close together, one load
// brings a *window* of samples, and a shuffle picks a pair of taps for each output from it. A
// larger reduction splits each shuffle between two windows.
// Highway includes this file once for each target.
#if defined(CLVIDEO_RESAMPLE_WINDOWS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef CLVIDEO_RESAMPLE_WINDOWS_INL_H
#undef CLVIDEO_RESAMPLE_WINDOWS_INL_H
#else
#define CLVIDEO_RESAMPLE_WINDOWS_INL_H
#endif

#include "cpu/native-inl.h"
#include "resample/taps.h"
#include "rows/row.h"

#if CLVIDEO_NATIVE
HWY_BEFORE_NAMESPACE();
namespace clvideo::chain::HWY_NAMESPACE {

using namespace cpu::HWY_NAMESPACE;

#if defined(CLVIDEO_X86) && HWY_TARGET <= HWY_AVX3
constexpr int kWindow = kLanes;
#else
constexpr int kWindow = 8;
#endif
// This many shuffles of a vector are independent, and each has its own windows.
constexpr int kShuffles = kLanes / kWindow;
// With AVX-512 nearly every load splits a cache line. So a shuffle loads its windows once, side by
// side, and they must hold all its taps. Other targets load them again for each pair of taps.
constexpr bool kFixedWindows = kWindow > 8;

// Returns how many outputs share one entry of the offsets.
constexpr int outputsPerOffset(int windows)
{
    return kWindow / 2 / (kFixedWindows ? 1 : windows);
}

// Returns what a lane of the shuffle must hold, to pick this sample of its first or second window.
constexpr int16_t selector(int sample, int window)
{
    if (kFixedWindows)
        return static_cast<int16_t>(sample);
    return static_cast<int16_t>(0x0100 +
                                0x0202 * (HWY_ARCH_X86 != 0 ? sample : sample + 8 * window));
}

// `offsets` has the start of each shuffle's first window, and then that of each second window. Two
// windows that are not fixed take turns in the result, each for the size of a `Turn`.
template <int Windows, typename Turn>
HWY_INLINE I16 pickTaps(const Sample *row, const int32_t *offsets, I16 selectors)
{
#if defined(CLVIDEO_X86) && HWY_TARGET <= HWY_AVX3
    const I16 first = hn::LoadU(kI16, row + offsets[0]);
    if constexpr (Windows == 1)
        return I16{_mm512_permutexvar_epi16(selectors.raw, first.raw)};
    return I16{_mm512_permutex2var_epi16(first.raw, selectors.raw,
                                         hn::LoadU(kI16, row + offsets[0] + kLanes).raw)};
#else
    const I16 first = loadBlocks(row, offsets);
    if constexpr (Windows == 1)
        return hn::TableLookupBytes(first, selectors);
    const I16 second = loadBlocks(row, offsets + kShuffles);
#ifdef CLVIDEO_X86
    const hn::Repartition<Turn, DI16> turns;
    return hn::BitCast(kI16,
                       hn::OddEven(hn::BitCast(turns, hn::TableLookupBytes(second, selectors)),
                                   hn::BitCast(turns, hn::TableLookupBytes(first, selectors))));
#elif HWY_ARCH_ARM_A64
    const uint8x16x2_t both = {{hn::BitCast(kU8, first).raw, hn::BitCast(kU8, second).raw}};
    return hn::BitCast(kI16, U8(vqtbl2q_u8(both, hn::BitCast(kU8, selectors).raw)));
#else
    const uint8x16_t a = hn::BitCast(kU8, first).raw;
    const uint8x16_t b = hn::BitCast(kU8, second).raw;
    const uint8x16_t order = hn::BitCast(kU8, selectors).raw;
    const uint8x8x4_t both = {{vget_low_u8(a), vget_high_u8(a), vget_low_u8(b), vget_high_u8(b)}};
    return hn::BitCast(kI16, U8(vcombine_u8(vtbl4_u8(both, vget_low_u8(order)),
                                            vtbl4_u8(both, vget_high_u8(order)))));
#endif
#endif
}

// A table that is padded to whole vectors by repeating its last entry, with taps of weight 0.
struct PaddedTaps {
    const TapTable &table;

    int size() const { return roundUp(table.size(), kLanes); }
    int first(int output) const
    {
        return table.entries[std::min(output, table.size() - 1)].first - table.begin;
    }
    int16_t weight(int output, int tap) const
    {
        return output < table.size() && tap < table.maxCount ? table.weightsOf(output)[tap]
                                                             : int16_t{0};
    }

    // Returns the lowest and the highest first tap of `count` outputs.
    std::pair<int, int> span(int output, int count) const
    {
        std::pair limits{first(output), first(output)};
        for (int other = output + 1; other < output + count; other++)
            limits = {std::min(limits.first, first(other)), std::max(limits.second, first(other))};
        return limits;
    }

    // Returns whether the first taps of every `count` outputs are at most this far apart.
    bool spanAtMost(int count, int distance) const
    {
        for (int output = 0; output < size(); output += count) {
            if (const auto [lowest, highest] = span(output, count); highest - lowest > distance)
                return false;
        }
        return true;
    }

    bool fitWindows(int windows) const
    {
        return spanAtMost(outputsPerOffset(windows),
                          kFixedWindows ? windows * kWindow - table.maxCount : kWindow - 2);
    }
};

} // namespace clvideo::chain::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#endif
