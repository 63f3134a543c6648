// SPDX-License-Identifier: LGPL-2.1-or-later
// Converts packed 4:2:2 to RGB of four bytes a pixel, on x86. The general loop would first separate
// even and odd pixels, and later join them again. This one leaves each pixel in its lane, and takes
// a third fewer instructions.
// Highway includes this file once for each target.
#if defined(CLVIDEO_CHAIN_FAST_PIXEL_PAIRS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef CLVIDEO_CHAIN_FAST_PIXEL_PAIRS_INL_H
#undef CLVIDEO_CHAIN_FAST_PIXEL_PAIRS_INL_H
#else
#define CLVIDEO_CHAIN_FAST_PIXEL_PAIRS_INL_H
#endif

#include "chain/fast/samples-inl.h"

#ifdef CLVIDEO_X86
HWY_BEFORE_NAMESPACE();
namespace clvideo::chain::HWY_NAMESPACE {

// The two lanes of a pair of pixels each hold one chroma component, and exchange their terms.
template <bool FillerFirst>
class PixelPairConverter {
public:
    explicit PixelPairConverter(const YuvPlan &plan)
    {
        const bool aFirst = plan.a.shift < plan.b.shift;
        const YuvToRgb matrix = aFirst ? plan.matrix : plan.matrix.reversed();
        // A product of bytes picks one byte of each lane and scales it. The factor 128 does not fit
        // a signed byte, so both it and the gains are negated.
        const int lumaShift = plan.in.y().shift;
        pickLuma_ = splat(0x80U << lumaShift);
        pickChroma_ = splat(0x8000U >> lumaShift);
        lumaGain_ = hn::Neg(hn::Set(kI16, matrix.lumaGain));
        outerGains_ = hn::Neg(weightPair(matrix.firstGain, matrix.lastGain));
        greenGains_ = hn::Neg(weightPair(matrix.greenGainA, matrix.greenGainB));
        outerBiases_ = weightPair(matrix.firstBias, matrix.lastBias);
        greenBias_ = hn::Set(kI16, matrix.greenBias);

        std::array<uint8_t, 16> outer{};
        std::array<uint8_t, 16> green{};
        for (int pixel = 0; pixel < 8; pixel++) {
            const int own = (pixel % 2 == 0) == aFirst ? 0 : 1;
            outer[2 * pixel + own] = pixel;
            outer[2 * pixel + 1 - own] = 8 + pixel;
            green[2 * pixel + (FillerFirst ? 1 : 0)] = pixel;
            green[2 * pixel + (FillerFirst ? 0 : 1)] = 8;
        }
        outerOrder_ = hn::LoadDup128(kU8, outer.data());
        greenOrder_ = hn::LoadDup128(kU8, green.data());
    }

    // Converts kLanes pixels. With `Streaming`, the output must be aligned to a vector.
    template <bool Streaming>
    HWY_INLINE void convert(const uint8_t *in, uint8_t *out) const
    {
        const U16 words = loadWords(in);
        const I16 luma = hn::MulFixedPoint15(pick(words, pickLuma_), lumaGain_);
        const I16 chroma = pick(words, pickChroma_);
        const I16 outer = hn::SaturatedAdd(hn::MulFixedPoint15(chroma, outerGains_), outerBiases_);
        const I16 greens = hn::MulFixedPoint15(chroma, greenGains_);
        const auto code = [&](I16 terms) HWY_ATTR {
            return hn::ShiftRight<kFractionBits>(hn::SaturatedAdd(luma, terms));
        };
        const U8 outerBytes = bytesOf(code(outer), code(exchanged(outer)), outerOrder_);
        const U8 greenBytes = bytesOf(code(hn::Add(hn::Add(greens, greenBias_), exchanged(greens))),
                                      hn::Set(kI16, 255), greenOrder_);
        storeInterleaved<Streaming>(FillerFirst ? greenBytes : outerBytes,
                                    FillerFirst ? outerBytes : greenBytes, out);
    }

private:
    static HWY_INLINE I16 pick(U16 words, U16 factors)
    {
        return I16{CLVIDEO_X86(maddubs_epi16)(words.raw, factors.raw)};
    }

    static HWY_INLINE I16 exchanged(I16 lanes)
    {
        alignas(16) static constexpr std::array<uint8_t, 16> kOrder = {
            2, 3, 0, 1, 6, 7, 4, 5, 10, 11, 8, 9, 14, 15, 12, 13};
        return hn::BitCast(kI16, hn::TableLookupBytes(hn::BitCast(kU8, lanes),
                                                      hn::LoadDup128(kU8, kOrder.data())));
    }

    static HWY_INLINE U8 bytesOf(I16 first, I16 second, U8 order)
    {
        return hn::TableLookupBytes(U8{CLVIDEO_X86(packus_epi16)(first.raw, second.raw)}, order);
    }

    U16 pickLuma_, pickChroma_;
    I16 lumaGain_, outerGains_, greenGains_, outerBiases_, greenBias_;
    U8 outerOrder_, greenOrder_;
};

// Converts a row of at least kLanes pixels. Their number must be even.
template <bool FillerFirst>
HWY_INLINE void convertPixelPairs(const PixelPairConverter<FillerFirst> &converter,
                                  const uint8_t *in, ptrdiff_t count, ptrdiff_t stride,
                                  bool streaming, uint8_t *out)
{
    // The first and the last vector may overlap their neighbours.
    const ptrdiff_t last = count - kLanes;
    const ptrdiff_t lead = pixelsToAlignment<FourBytes<FillerFirst>>(out);
    ptrdiff_t x = lead % 2 == 0 ? lead : 0;
    if (x != 0)
        converter.template convert<false>(in, out);
    if (streaming && reinterpret_cast<uintptr_t>(out + 4 * x) % kBlock == 0) {
        for (; x <= last; x += kLanes) {
            hwy::Prefetch(in + stride + 2 * x);
            converter.template convert<true>(in + 2 * x, out + 4 * x);
        }
    }
#pragma GCC unroll 2
    for (; x <= last; x += kLanes) {
        hwy::Prefetch(in + stride + 2 * x);
        converter.template convert<false>(in + 2 * x, out + 4 * x);
    }
    if (x < count)
        converter.template convert<false>(in + 2 * last, out + 4 * last);
}

} // namespace clvideo::chain::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#endif
