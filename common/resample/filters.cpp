// SPDX-License-Identifier: LGPL-2.1-or-later
#include "resample/filters.h"

#include "cpu/simd.h"
#include "resample/blends.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "resample/filters.cpp"
#include <hwy/foreach_target.h>

#include "resample/windows-inl.h"

HWY_BEFORE_NAMESPACE();
namespace clvideo::chain::HWY_NAMESPACE {
namespace {

using namespace cpu::HWY_NAMESPACE;

constexpr int kHalfWeight = kWholeWeight / 2;

#if CLVIDEO_NATIVE

void sumRows(const Sample *const *rows, const int16_t *weights, int taps, Sample lowest, int count,
             Sample *out)
{
    if (isBlend(weights, taps, lowest)) {
        const I16 weight = hn::Set(kI16, static_cast<int16_t>(2 * weights[1]));
        const Sample *first = rows[0];
        const Sample *second = rows[1];
#pragma GCC unroll 2
        for (ptrdiff_t x = 0; x < count; x += kLanes)
            hn::StoreU(lerp(hn::LoadU(kI16, first + x), hn::LoadU(kI16, second + x), weight), kI16,
                       out + x);
        return;
    }

    const I32 half = hn::Set(kI32, kHalfWeight);
    const auto finish = [floor = hn::Set(kI16, lowest)](const Sums &sums) HWY_ATTR {
        return hn::Max(narrowSums({hn::ShiftRight<kWeightBits>(sums.low),
                                   hn::ShiftRight<kWeightBits>(sums.high)}),
                       floor);
    };
    // Two vectors share the loads of the rows' addresses and weights.
    for (ptrdiff_t x = 0; x < count; x += kBlock) {
        Sums left{half, half};
        Sums right{half, half};
        const auto add = [&](const Sample *a, const Sample *b, I16 pair) HWY_ATTR {
            addProducts(left, hn::LoadU(kI16, a + x), hn::LoadU(kI16, b + x), pair);
            addProducts(right, hn::LoadU(kI16, a + x + kLanes), hn::LoadU(kI16, b + x + kLanes),
                        pair);
        };
        ptrdiff_t tap = 0;
        for (; tap + 1 < taps; tap += 2)
            add(rows[tap], rows[tap + 1], loadWeightPair(weights + tap));
        if (tap < taps)
            add(rows[tap], rows[tap], weightPair(weights[tap], 0));
        hn::StoreU(finish(left), kI16, out + x);
        hn::StoreU(finish(right), kI16, out + x + kLanes);
    }
}

// Along a row, a *group* is the kWideLanes outputs whose sums fill a vector. It has its selectors,
// and then a vector of weights for each pair of taps.
template <int Rows, int Windows>
void filterWindows(const AcrossFilter &filter, const Sample *const *in, Sample *const *out)
{
    constexpr int kOffsets = kWideLanes / outputsPerOffset(Windows);
    const ptrdiff_t pairs = filter.steps;
    const ptrdiff_t groupSize = (pairs + 1) * kLanes;
    const ptrdiff_t outputs = filter.outputs;
    const I16 floor = hn::Set(kI16, filter.lowest);
    const I32 half = hn::Set(kI32, kHalfWeight);
    const std::array<const Sample *, 2> rows = {in[0], in[Rows - 1]};
    const std::array<Sample *, 2> results = {out[0], out[Rows - 1]};
    const int32_t *next = filter.offsets.data();
    const int16_t *left = filter.vectors.data();

    for (ptrdiff_t x = 0; x < outputs;
         x += kLanes, left += 2 * groupSize, next += ptrdiff_t{2} * kOffsets) {
        const int16_t *right = left + groupSize;
        I16 leftSelectors = hn::Load(kI16, left);
        I16 rightSelectors = hn::Load(kI16, right);
        std::array<Sums, 2> sums = {{{half, half}, {half, half}}};
        for (ptrdiff_t pair = 0; pair < pairs; pair++) {
            const I16 leftWeights = hn::Load(kI16, left + (pair + 1) * kLanes);
            const I16 rightWeights = hn::Load(kI16, right + (pair + 1) * kLanes);
#pragma GCC unroll 2
            for (int row = 0; row < Rows; row++) {
                const Sample *samples = rows[row] + (kFixedWindows ? 0 : 2 * pair);
                sums[row].low = addPairProducts(
                    sums[row].low, pickTaps<Windows, double>(samples, next, leftSelectors),
                    leftWeights);
                sums[row].high = addPairProducts(
                    sums[row].high,
                    pickTaps<Windows, double>(samples, next + kOffsets, rightSelectors),
                    rightWeights);
            }
            if constexpr (kFixedWindows) {
                leftSelectors = hn::Add(leftSelectors, hn::Set(kI16, 2));
                rightSelectors = hn::Add(rightSelectors, hn::Set(kI16, 2));
            }
        }
#pragma GCC unroll 2
        for (int row = 0; row < Rows; row++) {
            const I16 result = narrowShifted<kWeightBits>(sums[row].low, sums[row].high);
            hn::StoreU(hn::Max(result, floor), kI16, results[row] + x);
        }
    }
}

// Returns a group's sums. Output 4b + k is summed in block b of vector k, eight taps at a time.
HWY_INLINE I32 dotProducts(const Sample *row, const int32_t *offsets, const int16_t *weights,
                           ptrdiff_t steps)
{
    std::array<I32, 4> sums = {hn::Zero(kI32), hn::Zero(kI32), hn::Zero(kI32), hn::Zero(kI32)};
    for (ptrdiff_t step = 0; step < steps; step++) {
#pragma GCC unroll 4
        for (ptrdiff_t k = 0; k < 4; k++, weights += kLanes)
            sums[k] =
                addPairProducts(sums[k], loadBlocks(row + 8 * step, offsets + k * kVectorBlocks),
                                hn::Load(kI16, weights));
    }
    const hn::Repartition<int64_t, DI32> pairs;
    const auto fold = [&](I32 a, I32 b) HWY_ATTR {
        return hn::BitCast(
            pairs, hn::Add(hn::InterleaveLower(kI32, a, b), hn::InterleaveUpper(kI32, a, b)));
    };
    const auto first = fold(sums[0], sums[1]);
    const auto second = fold(sums[2], sums[3]);
    return hn::Add(hn::Add(hn::BitCast(kI32, hn::InterleaveLower(pairs, first, second)),
                           hn::Set(kI32, kHalfWeight)),
                   hn::BitCast(kI32, hn::InterleaveUpper(pairs, first, second)));
}

// This serves reductions that are too large for windows, or that have many taps.
template <int Rows>
void filterDots(const AcrossFilter &filter, const Sample *const *in, Sample *const *out)
{
    const ptrdiff_t steps = filter.steps;
    const I16 floor = hn::Set(kI16, filter.lowest);
    for (ptrdiff_t x = 0; x < filter.outputs; x += kLanes) {
        const int32_t *offsets = &filter.offsets[x];
        const int16_t *weights = filter.vectors.data() + x * 8 * steps;
        for (int row = 0; row < Rows; row++) {
            const I32 left = dotProducts(in[row], offsets, weights, steps);
            const I32 right =
                dotProducts(in[row], offsets + kWideLanes, weights + steps * 4 * kLanes, steps);
            hn::StoreU(hn::Max(narrowShifted<kWeightBits>(left, right), floor), kI16, out[row] + x);
        }
    }
}

template <int Windows>
void arrangeWindows(const PaddedTaps &taps, AcrossFilter &filter)
{
    filter.apply = {filterWindows<1, Windows>, filterWindows<2, Windows>};
    filter.steps = divideUp(taps.table.maxCount, 2);

    constexpr int kOutputsInWindow = outputsPerOffset(Windows);
    const ptrdiff_t groupSize = ptrdiff_t{filter.steps + 1} * kLanes;
    filter.offsets.resize(taps.size() / kOutputsInWindow);
    int16_t *vectors = filter.vectors.reserve(taps.size() / kWideLanes * groupSize);
    int start = 0;
    for (int output = 0; output < taps.size(); output++) {
        const int group = output / kWideLanes;
        const int sum = output % kWideLanes;
        const int window = sum / kOutputsInWindow % Windows;
        if (output % kOutputsInWindow == 0) {
            start = taps.span(output, kOutputsInWindow).first;
            filter.offsets[group * (kWideLanes / kOutputsInWindow) + window * kShuffles +
                           sum / (kWindow / 2)] = start;
        }
        for (int member = 0; member < 2; member++) {
            int16_t *lane = vectors + group * groupSize + pairLane(sum, member);
            *lane = selector(taps.first(output) - start + member, window);
            for (int pair = 0; pair < filter.steps; pair++)
                lane[ptrdiff_t{pair + 1} * kLanes] = taps.weight(output, 2 * pair + member);
        }
    }
}

void arrangeDots(const PaddedTaps &taps, AcrossFilter &filter)
{
    filter.apply = {filterDots<1>, filterDots<2>};
    filter.steps = divideUp(taps.table.maxCount, 8);
    filter.offsets.resize(taps.size());
    int16_t *vectors = filter.vectors.reserve(size_t{8} * filter.steps * taps.size());
    for (int output = 0; output < taps.size(); output++) {
        const ptrdiff_t group = output / kWideLanes;
        const int slot = output % 4 * kVectorBlocks + output % kWideLanes / 4;
        filter.offsets[group * kWideLanes + slot] = taps.first(output);
        for (int tap = 0; tap < 8 * filter.steps; tap++)
            vectors[((group * filter.steps + tap / 8) * kWideLanes + slot) * 8 + tap % 8] =
                taps.weight(output, tap);
    }
}

void arrange(const TapTable &table, AcrossFilter &filter)
{
    // With more taps than this, two windows take more instructions than dot products.
    constexpr int kMaxTapsForTwoWindows = kFixedWindows ? 12 : 4;
    const PaddedTaps taps{table};
    if (taps.fitWindows(1))
        arrangeWindows<1>(taps, filter);
    else if (table.maxCount <= kMaxTapsForTwoWindows && taps.fitWindows(2))
        arrangeWindows<2>(taps, filter);
    else
        arrangeDots(taps, filter);
}

#else

void sumRows(const Sample *const *rows, const int16_t *weights, int taps, Sample lowest, int count,
             Sample *out)
{
    for (int x = 0; x < count; x++) {
        int sum = kHalfWeight;
        for (int tap = 0; tap < taps; tap++)
            sum += rows[tap][x] * weights[tap];
        out[x] = clampSample(sum >> kWeightBits, lowest);
    }
}

template <int Rows>
void filterPlainly(const AcrossFilter &filter, const Sample *const *in, Sample *const *out)
{
    for (int row = 0; row < Rows; row++) {
        const int16_t *weight = filter.vectors.data();
        for (int x = 0; x < filter.outputs; x++) {
            int sum = kHalfWeight;
            for (int tap = 0; tap < filter.steps; tap++)
                sum += in[row][filter.offsets[x] + tap] * *weight++;
            out[row][x] = clampSample(sum >> kWeightBits, filter.lowest);
        }
    }
}

void arrange(const TapTable &table, AcrossFilter &filter)
{
    filter.apply = {filterPlainly<1>, filterPlainly<2>};
    filter.steps = table.maxCount;
    filter.offsets.clear();
    for (const TapTable::Entry &entry : table.entries)
        filter.offsets.push_back(entry.first - table.begin);
    std::copy(table.weights.begin(), table.weights.end(),
              filter.vectors.reserve(table.weights.size()));
}

#endif

} // namespace
} // namespace clvideo::chain::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace clvideo::chain {

HWY_EXPORT(sumRows);

void filterDown(const Sample *const *rows, const int16_t *weights, int taps, Sample lowest,
                int count, Sample *out)
{
    HWY_DYNAMIC_DISPATCH(sumRows)(rows, weights, taps, lowest, count, out);
}

HWY_EXPORT(arrange);

void prepareAcross(const TapTable &table, Sample lowest, AcrossFilter &filter)
{
    filter.outputs = table.size();
    filter.lowest = lowest;
    if (lowest != 0 || !prepareBlend(table, filter))
        HWY_DYNAMIC_DISPATCH(arrange)(table, filter);
}

} // namespace clvideo::chain
#endif
