// SPDX-License-Identifier: LGPL-2.1-or-later
#include "color/conversion_stage.h"

#include "cpu/simd.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "color/conversion_stage.cpp"
#include <hwy/foreach_target.h>

#include "color/yuv_to_rgb-inl.h"

HWY_BEFORE_NAMESPACE();
namespace clvideo::chain::HWY_NAMESPACE {
namespace {

#if CLVIDEO_NATIVE

void sumComponents(const Formula &formula, const ConstRow &in, Sample lowest, int count,
                   Sample *out)
{
    // A formula has at most three terms. The missing ones read the output, with a weight of 0.
    std::array<const Sample *, 3> rows = {out, out, out};
    std::array<int16_t, 3> weights{};
    int terms = 0;
    for (int index = 0; index < 4; index++) {
        if (formula.weights[index] != 0) {
            rows[terms] = in[index];
            weights[terms++] = formula.weights[index];
        }
    }
    const I16 firstPair = weightPair(weights[0], weights[1]);
    const I16 lastPair = weightPair(weights[2], 0);
    const I32 bias = hn::Set(kI32, formula.bias);
    const I16 floor = hn::Set(kI16, lowest);
    const int shift = formula.shift;
    for (ptrdiff_t x = 0; x < count; x += kLanes) {
        Sums sums{bias, bias};
        addProducts(sums, hn::LoadU(kI16, rows[0] + x), hn::LoadU(kI16, rows[1] + x), firstPair);
        if (terms == 3)
            addProducts(sums, hn::LoadU(kI16, rows[2] + x), hn::Zero(kI16), lastPair);
        const I16 result =
            narrowSums({hn::ShiftRightSame(sums.low, shift), hn::ShiftRightSame(sums.high, shift)});
        hn::StoreU(hn::Max(result, floor), kI16, out + x);
    }
}

void rowsToRgb(const YuvToRgb &matrix, const ConstRow &from, int count, const Row &to)
{
    const YuvToRgbVectors stage(matrix);
    const ConstRow in = from;
    const Row out = to;
    for (ptrdiff_t x = 0; x < count; x += kLanes) {
        const std::array<I16, 3> rgb = stage.codes(
            hn::LoadU(kI16, in[0] + x), {hn::LoadU(kI16, in[2] + x), hn::LoadU(kI16, in[1] + x)});
        for (int channel = 0; channel < 3; channel++)
            hn::StoreU(hn::ShiftLeft<sampleShift(8)>(rgb[channel]), kI16, out[channel] + x);
    }
}

// The rows are luma, a and b.
template <typename Layout>
HWY_NOINLINE void storeBlocks(const YuvToRgb &matrix, const ConstRow in, ptrdiff_t count,
                              bool streaming, uint8_t *out)
{
    const YuvToRgbVectors stage(matrix);
    const auto convert = [&](ptrdiff_t x) HWY_ATTR {
        const auto load = [&](int row, ptrdiff_t half)
                              HWY_ATTR { return hn::LoadU(kI16, in[row] + x + half * kLanes); };
        return stage.halves({load(0, 0), load(0, 1)}, {load(1, 0), load(2, 0)},
                            {load(1, 1), load(2, 1)});
    };
    if (count < kBlock) {
        std::array<uint8_t, kBlock * Layout::kPixelBytes> block;
        const RgbBytes rgb = convert(0);
        Layout::store(rgb.first, rgb.green, rgb.last, block.data());
        std::memcpy(out, block.data(), count * Layout::kPixelBytes);
        return;
    }
    // The last block may overlap its neighbour.
    for (ptrdiff_t next = 0; next < count; next += kBlock) {
        const ptrdiff_t x = std::min(next, count - kBlock);
        const RgbBytes rgb = convert(x);
        storeBlock<Layout>(rgb.first, rgb.green, rgb.last, out + x * Layout::kPixelBytes,
                           streaming);
    }
}

#ifdef CLVIDEO_X86

// This takes fewer shuffles than storeBlocks(). A row must have at least kLanes pixels.
template <bool FillerFirst>
HWY_NOINLINE void storeFourBytes(const YuvToRgb &matrix, const ConstRow in, ptrdiff_t count,
                                 bool streaming, uint8_t *out)
{
    const YuvToRgbVectors stage(matrix);
    const auto store = [&](auto streams, ptrdiff_t x) HWY_ATTR {
        const std::array<U8, 2> bytes = stage.fourBytes<FillerFirst>(
            hn::LoadU(kI16, in[0] + x), {hn::LoadU(kI16, in[1] + x), hn::LoadU(kI16, in[2] + x)});
        storeInterleaved<decltype(streams)::value>(bytes[0], bytes[1], out + 4 * x);
    };
    // The last vector may overlap its neighbour.
    const ptrdiff_t last = count - kLanes;
    ptrdiff_t x = 0;
    for (; streaming && reinterpret_cast<uintptr_t>(out) % kBlock == 0 && x <= last; x += kLanes)
        store(std::true_type(), x);
#pragma GCC unroll 2
    for (; x <= last; x += kLanes)
        store(std::false_type(), x);
    if (x < count)
        store(std::false_type(), last);
}

#endif

void storePixels(const YuvToRgb &matrix, const ConstRow &in, int count, const PixelFormat &format,
                 bool streaming, uint8_t *out)
{
#ifdef CLVIDEO_X86
    if (format.pixelBytes() == 4 && count >= kLanes) {
        (format.fillerFirst() ? storeFourBytes<true> : storeFourBytes<false>)(matrix, in, count,
                                                                              streaming, out);
        return;
    }
#endif
    const auto store = [&](auto layout) HWY_ATTR {
        storeBlocks<decltype(layout)>(matrix, in, count, streaming, out);
    };
    if (format.inRgbFamily())
        withLayout(format, store);
    else
        store(Rgb565{});
}

#else

void sumComponents(const Formula &formula, const ConstRow &in, Sample lowest, int count,
                   Sample *out)
{
    for (int x = 0; x < count; x++) {
        int sum = formula.bias;
        for (int index = 0; index < 4; index++)
            sum += formula.weights[index] != 0 ? formula.weights[index] * in[index][x] : 0;
        out[x] = clampSample(sum >> formula.shift, lowest);
    }
}

void rowsToRgb(const YuvToRgb &matrix, const ConstRow &in, int count, const Row &out)
{
    for (int x = 0; x < count; x++) {
        const std::array<uint8_t, 3> rgb = matrix(in[0][x], in[2][x], in[1][x]);
        for (int channel = 0; channel < 3; channel++)
            out[channel][x] = toSample(rgb[channel], 8);
    }
}

void storePixels(const YuvToRgb &matrix, const ConstRow &in, int count, const PixelFormat &format,
                 bool /*streaming*/, uint8_t *out)
{
    for (int x = 0; x < count; x++) {
        const auto [first, green, last] = matrix(in[0][x], in[1][x], in[2][x]);
        out = format.store(first, green, last, out);
    }
}

#endif

} // namespace
} // namespace clvideo::chain::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace clvideo::chain {

HWY_EXPORT(sumComponents);
HWY_EXPORT(rowsToRgb);

ConversionStage::ConversionStage(const ColorConversion &conversion, int components, Sample lowest)
    : conversion_(conversion), lowest_(lowest)
{
    for (int component = conversion.toRgb ? PixelFormat::kAlpha : 0; component < 4; component++)
        sums_ |= conversion.formulas[component].copies ? 0 : components & 1 << component;
}

void ConversionStage::apply(ConstRow &row, int count, const Row &out) const
{
    const ConstRow in = row;
    if (conversion_.toRgb) {
        HWY_DYNAMIC_DISPATCH(rowsToRgb)(*conversion_.toRgb, in, count, out);
        std::copy_n(out.begin(), 3, row.begin());
    }
    for (int component = 0; component < 4; component++) {
        if ((sums_ >> component & 1) == 0)
            continue;
        const Formula &formula = conversion_.formulas[component];
        HWY_DYNAMIC_DISPATCH(sumComponents)(formula, in, lowest_, count, out[component]);
        row[component] = out[component];
    }
}

HWY_EXPORT(storePixels);

void storeAsRgb(const YuvToRgb &matrix, const ConstRow &in, int count, const PixelFormat &format,
                bool streaming, uint8_t *out)
{
    const bool blueFirst = format.blueFirst();
    const ConstRow ordered = {in[0], in[blueFirst ? 1 : 2], in[blueFirst ? 2 : 1]};
    HWY_DYNAMIC_DISPATCH(storePixels)
    (blueFirst ? matrix.reversed() : matrix, ordered, count, format, streaming, out);
}

} // namespace clvideo::chain
#endif
