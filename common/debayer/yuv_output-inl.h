// SPDX-License-Identifier: LGPL-2.1-or-later
// From red, green and blue to GRAY8, NV12 or I420. Highway includes this once per target.
#if defined(CLVIDEO_DEBAYER_YUV_OUTPUT_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef CLVIDEO_DEBAYER_YUV_OUTPUT_INL_H
#undef CLVIDEO_DEBAYER_YUV_OUTPUT_INL_H
#else
#define CLVIDEO_DEBAYER_YUV_OUTPUT_INL_H
#endif

#include "debayer/finish-inl.h"

HWY_BEFORE_NAMESPACE();
namespace clvideo::debayer::HWY_NAMESPACE {

// The high bytes of these lanes are the results.
HWY_INLINE U16 weighed(U16 values, uint16_t weight)
{
    return hn::MulHigh(values, splat(weight));
}

#if HWY_TARGET == HWY_SCALAR

HWY_INLINE void storeHighBytes(U16 values, uint8_t *out)
{
    *out = static_cast<uint8_t>(hn::GetLane(values) >> 8);
}

HWY_INLINE void storeHighBytes(const Block &block, uint8_t *out)
{
    storeHighBytes(block.even, out);
    storeHighBytes(block.odd, out + 1);
}

#else

HWY_INLINE void storeHighBytes(U16 values, uint8_t *out)
{
    const hn::Half<DU8> half;
    hn::StoreU(hn::DemoteTo(half, asSigned(hn::ShiftRight<8>(values))), half, out);
}

HWY_INLINE void storeHighBytes(const Block &block, uint8_t *out)
{
    hn::StoreU(highBytes(block), kU8, out);
}

#endif

// Takes a band's rows in order, from an even one on.
class YuvWriter {
public:
    YuvWriter(const RowTask &task, RowSpace &space)
        : out_(task.out), weights_(task.parameters.colorimetry), means_(space)
    {
    }

    // source(pair) gives an RgbBlock.
    template <typename Source>
    void write(const Source &source, Colour own, int y) const
    {
        writeLuma(source, own, y);
        if (out_.planeCount > 1 && (y % 2 == 1 || y == out_.height - 1))
            writeChroma(y);
    }

private:
    template <typename Source>
    HWY_NOINLINE void writeLuma(const Source source, Colour own, int y) const
    {
        const U16 offset = splat(weights_.lumaOffset);
        const std::array weights = {weights_.y[own], weights_.y[kGreen], weights_.y[kBlue - own]};
        const auto luma = [=](U16 first, U16 green, U16 last) HWY_ATTR {
            return hn::Add(hn::Add(offset, weighed(first, weights[0])),
                           hn::Add(weighed(green, weights[1]), weighed(last, weights[2])));
        };
        const ptrdiff_t side = y % 2 * means_.half;
        const std::array means = {means_.channels[own] + side, means_.channels[kGreen] + side,
                                  means_.channels[kBlue - own] + side};
        const bool coloured = out_.planeCount > 1;
        const ptrdiff_t wholePairs = out_.width / 2;

        forBlocks<kBlock>(out_.row(0, y), out_.width, [=](ptrdiff_t pair, uint8_t *to) HWY_ATTR {
            RgbBlock rgb = source(pair);
            storeHighBytes(Block{luma(rgb.own.even, rgb.green.even, rgb.other.even),
                                 luma(rgb.own.odd, rgb.green.odd, rgb.other.odd)},
                           to);
            if (!coloured)
                return;
            // At an odd size, the last chroma covers only the pixels that exist.
            if (HWY_UNLIKELY(pair + kLanes > wholePairs)) {
                const auto exists = hn::FirstN(kU16, wholePairs - pair);
                rgb.own.odd = hn::IfThenElse(exists, rgb.own.odd, rgb.own.even);
                rgb.green.odd = hn::IfThenElse(exists, rgb.green.odd, rgb.green.even);
                rgb.other.odd = hn::IfThenElse(exists, rgb.other.odd, rgb.other.even);
            }
            hn::Store(mean(rgb.own.even, rgb.own.odd), kU16, means[0] + pair);
            hn::Store(mean(rgb.green.even, rgb.green.odd), kU16, means[1] + pair);
            hn::Store(mean(rgb.other.even, rgb.other.odd), kU16, means[2] + pair);
        });
    }

    // U as the even lanes, and V as the odd.
    static HWY_INLINE Block chroma(const YuvWeights &weights, const RgbRow &means, ptrdiff_t pair)
    {
        const auto cell = [&](Colour colour) HWY_ATTR {
            const Block rows = means.block(colour, pair);
            return mean(rows.even, rows.odd);
        };
        const U16 red = cell(kRed);
        const U16 green = cell(kGreen);
        const U16 blue = cell(kBlue);
        const U16 offset = splat(YuvWeights::kChromaOffset);
        const U16 lessU = hn::Add(weighed(red, weights.u[kRed]), weighed(green, weights.u[kGreen]));
        const U16 lessV =
            hn::Add(weighed(blue, weights.v[kBlue]), weighed(green, weights.v[kGreen]));
        return {hn::SaturatedAdd(hn::Sub(offset, lessU), weighed(blue, weights.u[kBlue])),
                hn::SaturatedAdd(hn::Sub(offset, lessV), weighed(red, weights.v[kRed]))};
    }

    HWY_NOINLINE void writeChroma(int y) const
    {
        RgbRow means = means_;
        if (y % 2 == 0)
            means.half = 0; // A last row on its own stands for both.
        const auto both = [weights = weights_, means](ptrdiff_t pair)
                              HWY_ATTR { return chroma(weights, means, pair); };

        const int bytes = out_.planes[1].rowBytes;
        if (out_.planeCount == 2) {
            forBlocks<kBlock>(out_.row(1, y / 2), bytes, [=](ptrdiff_t pair, uint8_t *to) HWY_ATTR {
                storeHighBytes(both(pair), to);
            });
            return;
        }
        forBlocks<kLanes>(out_.row(1, y / 2), bytes, [=](ptrdiff_t pair, uint8_t *to) HWY_ATTR {
            storeHighBytes(both(pair).even, to);
        });
        forBlocks<kLanes>(out_.row(2, y / 2), bytes, [=](ptrdiff_t pair, uint8_t *to) HWY_ATTR {
            storeHighBytes(both(pair).odd, to);
        });
    }

    const HostImage &out_;
    const YuvWeights weights_;
    // Of each two pixels side by side: an even row's in the first half, and an odd row's after.
    const RgbRow means_;
};

} // namespace clvideo::debayer::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
