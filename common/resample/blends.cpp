// SPDX-License-Identifier: LGPL-2.1-or-later
#include "resample/blends.h"

#include "cpu/simd.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "resample/blends.cpp"
#include <hwy/foreach_target.h>

#include "resample/windows-inl.h"

#include <hwy/cache_control.h>

HWY_BEFORE_NAMESPACE();
namespace clvideo::chain::HWY_NAMESPACE {
namespace {

#if CLVIDEO_NATIVE

// A vector of outputs has two vectors of selectors, and then the weights of its second taps.
constexpr ptrdiff_t kStep = ptrdiff_t{3} * kLanes;
// In an enlargement, both shuffles share one window. One picks the first taps, and one the second.
constexpr int kSharedWindow = 0;

// Otherwise the two take the outputs in turn, `Width` / 2 at a time. In each `Width` lanes, a
// shuffle gives the first taps of those outputs, and then their second taps.
template <int Width>
HWY_INLINE I16 blendHalves(I16 left, I16 right, I16 weights)
{
    if constexpr (Width == kLanes) {
        return lerp(hn::ConcatLowerLower(kI16, right, left),
                    hn::ConcatUpperUpper(kI16, right, left), weights);
    }
    const hn::Repartition<int64_t, DI16> halves;
    const auto a = hn::BitCast(halves, left);
    const auto b = hn::BitCast(halves, right);
    return lerp(hn::BitCast(kI16, hn::InterleaveLower(halves, a, b)),
                hn::BitCast(kI16, hn::InterleaveUpper(halves, a, b)), weights);
}

// Says where blendHalves() wants the taps of one output of a vector.
struct Place {
    Place(int output, int shuffleWidth)
        : width(shuffleWidth), shuffle(output / width), side(output % width / (width / 2)),
          index(output % (width / 2))
    {
    }

    int lane(int tap) const { return side * kLanes + shuffle * width + tap * width / 2 + index; }

    int width;
    int shuffle;
    int side;
    int index;
};

constexpr int outputsInWindow(int windows)
{
    return windows == kSharedWindow ? kWindow : outputsPerOffset(windows);
}

template <int Rows, int Windows>
void blendSamples(const AcrossFilter &filter, const Sample *const *in, Sample *const *out)
{
    constexpr ptrdiff_t kOffsets = kLanes / outputsInWindow(Windows);
    const ptrdiff_t outputs = filter.outputs;
    const std::array<const Sample *, 2> rows = {in[0], in[Rows - 1]};
    const std::array<Sample *, 2> results = {out[0], out[Rows - 1]};
    const int32_t *offsets = filter.offsets.data();
    const int16_t *vectors = filter.vectors.data();

    for (ptrdiff_t x = 0; x < outputs; x += kLanes, vectors += kStep, offsets += kOffsets) {
        const I16 left = hn::Load(kI16, vectors);
        const I16 right = hn::Load(kI16, vectors + kLanes);
        const I16 weights = hn::Load(kI16, vectors + kBlock);
        const auto blend = [&](const Sample *row) HWY_ATTR {
            if constexpr (Windows == kSharedWindow) {
                return lerp(pickTaps<1, float>(row, offsets, left),
                            pickTaps<1, float>(row, offsets, right), weights);
            } else {
                return blendHalves<kWindow>(
                    pickTaps<Windows, float>(row, offsets, left),
                    pickTaps<Windows, float>(row, offsets + kOffsets / 2, right), weights);
            }
        };
        // Both rows are read before either is written, so that the offsets are loaded once.
        const I16 first = blend(rows[0]);
        if constexpr (Rows == 2)
            hn::StoreU(blend(rows[1]), kI16, results[1] + x);
        hn::StoreU(first, kI16, results[0] + x);
    }
}

template <bool TwoRows>
void blendByteRows(const ByteBlend &blend, const WordRows &in, Sample *out)
{
    const uint8_t *const top = in.first;
    const uint8_t *const bottom = in.second;
    const ptrdiff_t ahead = in.ahead;
    const I16 weightDown = hn::Set(kI16, static_cast<int16_t>(2 * in.weight));
    const ptrdiff_t outputs = blend.outputs;
    const int32_t *offsets = blend.offsets.data();
    const int16_t *vectors = blend.vectors.data();

    for (ptrdiff_t x = 0; x < outputs; x += kLanes, vectors += kStep, offsets += kLanes / 4) {
        const auto side = [&](ptrdiff_t which) HWY_ATTR {
            const int32_t *starts = offsets + which * kVectorBlocks;
            const U8 selectors = hn::BitCast(kU8, hn::Load(kI16, vectors + which * kLanes));
            const auto pick = [&](const uint8_t *row) HWY_ATTR {
                if (HWY_ARCH_X86 != 0)
                    hwy::Prefetch(row + ahead + starts[which * (kVectorBlocks / 2)]);
                const U8 codes = hn::TableLookupBytesOr0(loadBlocks(row, starts), selectors);
                return hn::ShiftLeft<sampleShift(8)>(hn::BitCast(kI16, codes));
            };
            return TwoRows ? lerp(pick(top), pick(bottom), weightDown) : pick(top);
        };
        hn::StoreU(blendHalves<8>(side(0), side(1), hn::Load(kI16, vectors + kBlock)), kI16,
                   out + x);
    }
}

void blendBytes(const ByteBlend &blend, const WordRows &in, Sample *out)
{
    (in.second ? blendByteRows<true> : blendByteRows<false>)(blend, in, out);
}

bool onlyBlends(const TapTable &table)
{
    return table.maxCount <= 2 &&
           *std::min_element(table.weights.begin(), table.weights.end()) >= 0;
}

// Makes room for all vectors, and fills in the weights.
int16_t *arrangeWeights(const PaddedTaps &taps, cpu::Scratch<int16_t> &scratch)
{
    int16_t *vectors = scratch.reserve(taps.size() / kLanes * kStep);
    for (int output = 0; output < taps.size(); output++)
        vectors[output / kLanes * kStep + kBlock + output % kLanes] =
            static_cast<int16_t>(2 * taps.weight(output, 1));
    return vectors;
}

template <int Windows>
void arrangeWindows(const PaddedTaps &taps, AcrossFilter &filter)
{
    constexpr int kOutputs = outputsInWindow(Windows);
    constexpr int kOffsets = kLanes / kOutputs;
    filter.apply = {blendSamples<1, Windows>, blendSamples<2, Windows>};
    filter.offsets.resize(taps.size() / kOutputs);
    int16_t *vectors = arrangeWeights(taps, filter.vectors);
    int start = 0;
    for (int output = 0; output < taps.size(); output++) {
        const int vector = output / kLanes;
        const Place place(output % kLanes, kWindow);
        const int window = place.index / kOutputs;
        if (output % kOutputs == 0) {
            start = taps.span(output, kOutputs).first;
            filter.offsets[vector * kOffsets + place.side * kOffsets / 2 + window * kShuffles +
                           place.shuffle] = start;
        }
        for (int tap = 0; tap < 2; tap++) {
            const int lane =
                Windows == kSharedWindow ? tap * kLanes + output % kLanes : place.lane(tap);
            vectors[vector * kStep + lane] = selector(taps.first(output) - start + tap, window);
        }
    }
}

bool arrangeForSamples(const TapTable &table, AcrossFilter &filter)
{
    if (!onlyBlends(table))
        return false;
    const PaddedTaps taps{table};
    if (taps.spanAtMost(kWindow, kWindow - 2))
        arrangeWindows<kSharedWindow>(taps, filter);
    else if (taps.fitWindows(1))
        arrangeWindows<1>(taps, filter);
    else if (taps.fitWindows(2))
        arrangeWindows<2>(taps, filter);
    else
        return false;
    return true;
}

void arrangeForBytes(const TapTable &table, ByteBlend &blend)
{
    // A block of bytes is the window for four outputs.
    constexpr int kBytes = 16;
    constexpr int kZeroHighByte = INT16_MIN;
    const PaddedTaps taps{table};
    const int width = table.end - table.begin;
    // In a smaller reduction every byte is a tap, and unpacking them all is quicker.
    if (!onlyBlends(table) || width <= 2 * table.size() || width < kBytes ||
        !taps.spanAtMost(4, kBytes - 2))
        return;

    blend.apply = blendBytes;
    blend.outputs = table.size();
    blend.offsets.resize(taps.size() / 4);
    int16_t *vectors = arrangeWeights(taps, blend.vectors);
    for (int output = 0; output < taps.size(); output++) {
        const int vector = output / kLanes;
        const Place place(output % kLanes, 8);
        const int start = std::min(taps.span(output - place.index, 4).first, width - kBytes);
        blend.offsets[(2 * vector + place.side) * kVectorBlocks + place.shuffle] = start;
        // A second tap that lies past the window has the weight 0.
        for (int tap = 0; tap < 2; tap++)
            vectors[vector * kStep + place.lane(tap)] =
                static_cast<int16_t>(kZeroHighByte + taps.first(output) - start + tap);
    }
}

#else

bool arrangeForSamples(const TapTable & /*table*/, AcrossFilter & /*filter*/)
{
    return false;
}

void arrangeForBytes(const TapTable & /*table*/, ByteBlend & /*blend*/) {}

#endif

} // namespace
} // namespace clvideo::chain::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace clvideo::chain {

HWY_EXPORT(arrangeForSamples);
HWY_EXPORT(arrangeForBytes);

bool prepareBlend(const TapTable &table, AcrossFilter &filter)
{
    return HWY_DYNAMIC_DISPATCH(arrangeForSamples)(table, filter);
}

void prepareByteBlend(const TapTable &table, ByteBlend &blend)
{
    HWY_DYNAMIC_DISPATCH(arrangeForBytes)(table, blend);
}

} // namespace clvideo::chain
#endif
