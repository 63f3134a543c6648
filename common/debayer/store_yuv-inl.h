// SPDX-License-Identifier: LGPL-2.1-or-later
// Stores demosaiced rows as grey, NV12 or I420.
// Highway includes this file once for each target.
#if defined(CLVIDEO_DEBAYER_STORE_YUV_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef CLVIDEO_DEBAYER_STORE_YUV_INL_H
#undef CLVIDEO_DEBAYER_STORE_YUV_INL_H
#else
#define CLVIDEO_DEBAYER_STORE_YUV_INL_H
#endif

#include "debayer/blocks-inl.h"

HWY_BEFORE_NAMESPACE();
namespace clvideo::debayer::HWY_NAMESPACE {

// The high byte of a sum of these products is a sample of Y, U or V.
HWY_INLINE U16 weighted(U16 values, uint16_t weight)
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

// Converts rows of 16-bit RGB to YUV. The first row must be an even one. A chroma sample is the
// mean of the pixels that it covers.
class YuvStore {
public:
    YuvStore(const RowTask &task, RowAllocator &rows)
        : out_(task.out), weights_(task.weights), means_{rows.take(1), rows.take(1), rows.take(1)},
          half_(rows.half())
    {
    }

    // Stores a row from blocks(pair). `first` says whether their first channel is red or blue.
    template <typename Blocks>
    void store(int y, const Blocks &blocks, Color first) const
    {
        writeLuma(y, blocks, first);
        if (out_.planeCount > 1 && (y % 2 == 1 || y == out_.height - 1))
            writeChroma(y);
    }

private:
    using Means = std::array<uint16_t *, 3>;

    // Without HWY_FLATTEN, GCC calls a function for each block of a long fused loop.
    template <typename Blocks>
    HWY_NOINLINE HWY_FLATTEN void writeLuma(int y, const Blocks blocks, Color first) const
    {
        const U16 offset = splat(weights_.lumaOffset);
        const std::array weights = {weights_.y[first], weights_.y[kGreen],
                                    weights_.y[kBlue - first]};
        const auto luma = [=](U16 a, U16 b, U16 c) HWY_ATTR {
            return hn::Add(hn::Add(offset, weighted(a, weights[0])),
                           hn::Add(weighted(b, weights[1]), weighted(c, weights[2])));
        };
        const ptrdiff_t side = y % 2 * half_;
        const std::array means = {means_[first] + side, means_[kGreen] + side,
                                  means_[kBlue - first] + side};
        const bool hasChroma = out_.planeCount > 1;
        const ptrdiff_t wholePairs = out_.width / 2;

        forEachBlock<kBlock>(out_.row(0, y), out_.width, [=](ptrdiff_t pair, uint8_t *to) HWY_ATTR {
            PixelBlock rgb = blocks(pair);
            storeHighBytes(Block{luma(rgb.first.even, rgb.second.even, rgb.third.even),
                                 luma(rgb.first.odd, rgb.second.odd, rgb.third.odd)},
                           to);
            if (!hasChroma)
                return;
            // At an odd width, the last chroma sample covers only the pixels that exist.
            if (HWY_UNLIKELY(pair + kLanes > wholePairs)) {
                const auto exists = hn::FirstN(kU16, wholePairs - pair);
                rgb.first.odd = hn::IfThenElse(exists, rgb.first.odd, rgb.first.even);
                rgb.second.odd = hn::IfThenElse(exists, rgb.second.odd, rgb.second.even);
                rgb.third.odd = hn::IfThenElse(exists, rgb.third.odd, rgb.third.even);
            }
            hn::Store(mean(rgb.first.even, rgb.first.odd), kU16, means[0] + pair);
            hn::Store(mean(rgb.second.even, rgb.second.odd), kU16, means[1] + pair);
            hn::Store(mean(rgb.third.even, rgb.third.odd), kU16, means[2] + pair);
        });
    }

    // Returns U in the place of the even pixels, and V in the place of the odd ones.
    static HWY_INLINE Block chroma(const YuvWeights &weights, const Means &means, ptrdiff_t below,
                                   ptrdiff_t pair)
    {
        const auto cell = [&](Color color) HWY_ATTR {
            return mean(hn::Load(kU16, means[color] + pair),
                        hn::Load(kU16, means[color] + below + pair));
        };
        const U16 red = cell(kRed);
        const U16 green = cell(kGreen);
        const U16 blue = cell(kBlue);
        const U16 offset = splat(YuvWeights::kChromaOffset);
        const U16 minusU =
            hn::Add(weighted(red, weights.u[kRed]), weighted(green, weights.u[kGreen]));
        const U16 minusV =
            hn::Add(weighted(blue, weights.v[kBlue]), weighted(green, weights.v[kGreen]));
        return {hn::SaturatedAdd(hn::Sub(offset, minusU), weighted(blue, weights.u[kBlue])),
                hn::SaturatedAdd(hn::Sub(offset, minusV), weighted(red, weights.v[kRed]))};
    }

    HWY_NOINLINE void writeChroma(int y) const
    {
        // At an odd height, the last row counts twice.
        const auto both =
            [weights = weights_, means = means_, below = y % 2 * half_](ptrdiff_t pair)
                HWY_ATTR { return chroma(weights, means, below, pair); };

        const int bytes = out_.planes[1].rowBytes;
        if (out_.planeCount == 2) {
            forEachBlock<kBlock>(out_.row(1, y / 2), bytes,
                                 [=](ptrdiff_t pair, uint8_t *to)
                                     HWY_ATTR { storeHighBytes(both(pair), to); });
            return;
        }
        forEachBlock<kLanes>(out_.row(1, y / 2), bytes, [=](ptrdiff_t pair, uint8_t *to) HWY_ATTR {
            storeHighBytes(both(pair).even, to);
        });
        forEachBlock<kLanes>(out_.row(2, y / 2), bytes, [=](ptrdiff_t pair, uint8_t *to) HWY_ATTR {
            storeHighBytes(both(pair).odd, to);
        });
    }

    const HostImage &out_;
    const YuvWeights weights_;
    // This holds the means of horizontal pairs of pixels. The first half of each channel is from an
    // even row, and the second half from the odd row below it.
    const Means means_;
    const ptrdiff_t half_;
};

HWY_NOINLINE inline void storeGray16(const RowTask &task, int y, const SplitRow &row)
{
    const auto grey = [](U16 red, U16 green, U16 blue) HWY_ATTR {
        return hn::SaturatedAdd(
            hn::Sub(green, hn::Add(weighted(green, kGreyRed), weighted(green, kGreyBlue))),
            hn::Add(weighted(red, kGreyRed), weighted(blue, kGreyBlue)));
    };
    const auto store = [grey, blocks = StoredBlocks{row}](ptrdiff_t pair, uint8_t *to) HWY_ATTR {
        const PixelBlock rgb = blocks(pair);
        // The output need not be aligned to words.
        HWY_ALIGN std::array<uint16_t, kBlock> words;
        hn::StoreInterleaved2(grey(rgb.first.even, rgb.second.even, rgb.third.even),
                              grey(rgb.first.odd, rgb.second.odd, rgb.third.odd), kU16,
                              words.data());
        std::memcpy(to, words.data(), sizeof(words));
    };
    forEachBlock<2 * kBlock>(task.out.row(0, y), task.out.planes[0].rowBytes, store);
}

} // namespace clvideo::debayer::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
