// SPDX-License-Identifier: LGPL-2.1-or-later
// Converts vectors of YUV to RGB. yuv_to_rgb.h defines its arithmetic.
// Highway includes this file once for each target.
#if defined(CLVIDEO_COLOR_YUV_TO_RGB_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef CLVIDEO_COLOR_YUV_TO_RGB_INL_H
#undef CLVIDEO_COLOR_YUV_TO_RGB_INL_H
#else
#define CLVIDEO_COLOR_YUV_TO_RGB_INL_H
#endif

#include "color/yuv_to_rgb.h"
#include "cpu/native-inl.h"
#include "formats/rgb_store-inl.h"

#if HWY_TARGET != HWY_SCALAR
HWY_BEFORE_NAMESPACE();
namespace clvideo::chain::HWY_NAMESPACE {

using namespace cpu::HWY_NAMESPACE;

// A vector of each chroma component.
struct Chroma {
    I16 a;
    I16 b;
};

struct BlockChroma {
    Chroma even;
    Chroma odd;
};

class YuvToRgbVectors {
public:
    explicit YuvToRgbVectors(const YuvToRgb &matrix)
        : lumaGain_(hn::Set(kI16, matrix.lumaGain)), firstGain_(hn::Set(kI16, matrix.firstGain)),
          greenGainA_(hn::Set(kI16, matrix.greenGainA)),
          greenGainB_(hn::Set(kI16, matrix.greenGainB)), lastGain_(hn::Set(kI16, matrix.lastGain)),
          firstBias_(withOffset(matrix.firstBias)), greenBias_(withOffset(matrix.greenBias)),
          lastBias_(withOffset(matrix.lastBias))
    {
    }

    // Where even and odd pixels have the same chroma, the compiler computes its terms only once.
    HWY_INLINE RgbBytes operator()(const Pair &samples, const BlockChroma &chroma) const
    {
        const Pair luma{hn::MulFixedPoint15(samples.even, lumaGain_),
                        hn::MulFixedPoint15(samples.odd, lumaGain_)};
        return {channel(luma, first(chroma.even), first(chroma.odd)),
                channel(luma, green(chroma.even), green(chroma.odd)),
                channel(luma, last(chroma.even), last(chroma.odd))};
    }

    // Returns one vector of each channel, with values from 0 to 255.
    HWY_INLINE std::array<I16, 3> codes(I16 samples, const Chroma &chroma) const
    {
        const I16 luma = hn::MulFixedPoint15(samples, lumaGain_);
        const auto code = [&](I16 terms) HWY_ATTR {
#ifdef __ARM_NEON
            const I16 sum = hn::Max(hn::SaturatedAdd(luma, terms), hn::Zero(kI16));
            return hn::Min(hn::ShiftRight<kFractionBits>(sum), hn::Set(kI16, 255));
#else
            return asSigned(hn::ShiftRight<kFractionBits>(clamped(luma, terms)));
#endif
        };
        return {code(first(chroma)), code(green(chroma)), code(last(chroma))};
    }

#ifdef CLVIDEO_X86
    // Returns the even and the odd bytes of one vector of pixels, which have four bytes each.
    template <bool FillerFirst>
    HWY_INLINE std::array<U8, 2> fourBytes(I16 samples, const Chroma &chroma) const
    {
        const I16 luma = hn::MulFixedPoint15(samples, lumaGain_);
        const U8 outer = channel({luma, luma}, first(chroma), last(chroma));
        const U16 middle = clamped(luma, green(chroma));
        if constexpr (FillerFirst)
            return {hn::BitCast(kU8, hn::Or(hn::ShiftLeft<8 - kFractionBits>(middle), splat(0xff))),
                    outer};
        else
            return {outer,
                    hn::BitCast(kU8, hn::Or(hn::ShiftRight<kFractionBits>(middle), splat(0xff00)))};
    }
#endif

#if CLVIDEO_NATIVE
    // Converts a block whose vectors are its left and right halves, and not its even and odd
    // pixels.
    HWY_INLINE RgbBytes halves(const Pair &samples, const Chroma &left, const Chroma &right) const
    {
        const Pair luma{hn::MulFixedPoint15(samples.even, lumaGain_),
                        hn::MulFixedPoint15(samples.odd, lumaGain_)};
        const auto bytes = [&](I16 leftTerms, I16 rightTerms) HWY_ATTR {
#ifdef __ARM_NEON
            return U8(vcombine_u8(
                vqshrun_n_s16(hn::SaturatedAdd(luma.even, leftTerms).raw, kFractionBits),
                vqshrun_n_s16(hn::SaturatedAdd(luma.odd, rightTerms).raw, kFractionBits)));
#else
            return narrowToBytes(
                asSigned(hn::ShiftRight<kFractionBits>(clamped(luma.even, leftTerms))),
                asSigned(hn::ShiftRight<kFractionBits>(clamped(luma.odd, rightTerms))));
#endif
        };
        return {bytes(first(left), first(right)), bytes(green(left), green(right)),
                bytes(last(left), last(right))};
    }
#endif

private:
    // An offset moves white to the top of a lane, so that a saturating addition also clamps. NEON
    // needs none, because it has one instruction that shifts and clamps.
#ifdef __ARM_NEON
    static constexpr int kOffset = 0;
#else
    static constexpr int kOffset = 0x8000 - (256 << kFractionBits);
#endif

    static HWY_INLINE I16 withOffset(int bias)
    {
        return hn::Set(kI16, static_cast<int16_t>(bias + kOffset));
    }

    // Saturating early loses nothing, because the luma that is added later is never negative.
    HWY_INLINE I16 first(const Chroma &chroma) const
    {
        return hn::SaturatedAdd(hn::MulFixedPoint15(chroma.a, firstGain_), firstBias_);
    }

    HWY_INLINE I16 green(const Chroma &chroma) const
    {
        return hn::Add(hn::Add(hn::MulFixedPoint15(chroma.a, greenGainA_), greenBias_),
                       hn::MulFixedPoint15(chroma.b, greenGainB_));
    }

    HWY_INLINE I16 last(const Chroma &chroma) const
    {
        return hn::SaturatedAdd(hn::MulFixedPoint15(chroma.b, lastGain_), lastBias_);
    }

#ifdef __ARM_NEON
    static HWY_INLINE U8 channel(const Pair &luma, I16 even, I16 odd)
    {
        constexpr int kUp = 8 - kFractionBits;
        const uint16x8_t low = vqshluq_n_s16(hn::SaturatedAdd(luma.even, even).raw, kUp);
        const uint16x8_t high = vqshluq_n_s16(hn::SaturatedAdd(luma.odd, odd).raw, kUp);
        return U8(vreinterpretq_u8_u16(vsriq_n_u16(high, low, 8)));
    }
#else
    static HWY_INLINE U16 clamped(I16 luma, I16 chroma)
    {
        return hn::SaturatedSub(asUnsigned(hn::SaturatedAdd(luma, chroma)), hn::Set(kU16, kOffset));
    }

    static HWY_INLINE U8 channel(const Pair &luma, I16 even, I16 odd)
    {
        const U16 low = hn::ShiftRight<kFractionBits>(clamped(luma.even, even));
        const U16 high = hn::ShiftLeft<8 - kFractionBits>(clamped(luma.odd, odd));
        return hn::BitCast(kU8, hn::OrAnd(low, high, hn::Set(kU16, 0xff00)));
    }
#endif

    I16 lumaGain_, firstGain_, greenGainA_, greenGainB_, lastGain_;
    I16 firstBias_, greenBias_, lastBias_;
};

} // namespace clvideo::chain::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#endif
