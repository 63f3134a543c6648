// SPDX-License-Identifier: LGPL-2.1-or-later
// This file turns a window's approximate covariance with a pattern into an upper bound of its
// score.
// Highway includes this once per target.
#if defined(CLVIDEO_MATCH_BOUNDS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef CLVIDEO_MATCH_BOUNDS_INL_H
#undef CLVIDEO_MATCH_BOUNDS_INL_H
#else
#define CLVIDEO_MATCH_BOUNDS_INL_H
#endif

#include "fft/strips-inl.h"
#include "match/fft_bounds.h"

HWY_BEFORE_NAMESPACE();
namespace clvideo::match::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
namespace strips = fft::HWY_NAMESPACE;

using strips::DReal;
using strips::kReal;
using strips::kRealLanes;
using strips::Real;

using DWord = hn::RebindToUnsigned<DReal>;
using Word = hn::Vec<DWord>;
constexpr DWord kWord;

// This is the relative error of sixteen roundings, which is more than any formula here has.
constexpr float kSlack = 0x1p-20F;

HWY_INLINE Real real(double value)
{
    return hn::Set(kReal, static_cast<float>(value));
}

// The value must be below 2^31.
HWY_INLINE Real toReal(Word value)
{
    return hn::ConvertTo(kReal, hn::BitCast(hn::RebindToSigned<DReal>(), value));
}

template <int Channels>
class ScoreBounds {
public:
    ScoreBounds(Method method, const PatternSpectrum &spectrum, int planePitch)
        : method_(method), corners_(spectrum.corners), planePitch_(planePitch),
          large_(spectrum.pattern->count * Channels * 255 * 255 > INT32_MAX),
          count_(static_cast<uint32_t>(spectrum.pattern->count)),
          squares_(static_cast<float>(spectrum.pattern->squares))
    {
        const Pattern &pattern = *spectrum.pattern;
        const bool centred = method == Method::CcoeffNormed;
        const auto norm = static_cast<double>(centred ? pattern.scaledVariance : pattern.squares);
        scale_ = norm == 0 ? 0 : static_cast<float>((centred ? count_ : 1) / std::sqrt(norm));
        for (int channel = 0; channel < Channels; channel++) {
            means_[channel] = static_cast<float>(pattern.mean(channel));
            sums_[channel] = static_cast<uint32_t>(pattern.sums[channel]);
        }
    }

    // `covariance` is an upper bound of the sum of the window's products with the zero-mean
    // pattern.
    HWY_INLINE Real bound(Real covariance, const uint32_t *integrals) const
    {
        if (method_ == Method::Ccoeff)
            return covariance;
        const Window window = sumWindow(integrals);
        if (method_ == Method::CcoeffNormed)
            return boundCoefficient(covariance, window);

        Real offset = hn::Zero(kReal);
        for (int channel = 0; channel < Channels; channel++)
            offset = hn::MulAdd(toReal(window.sums[channel]), real(means_[channel]), offset);
        const Real products = hn::MulAdd(offset, real(1 + kSlack), covariance);
        if (method_ == Method::Ccorr)
            return products;
        const Real distance = hn::ZeroIfNegative(
            hn::NegMulAdd(real(2), products, (window.squares + real(squares_)) * real(1 - kSlack)));
        if (method_ == Method::Sqdiff)
            return hn::Neg(distance);

        const auto black = window.squares == hn::Zero(kReal);
        if (scale_ == 0)
            return hn::IfThenElseZero(black, real(1));
        const Real scale = real(scale_) * inverseRoot(window.squares);
        const Real normed =
            method_ == Method::CcorrNormed
                ? products * scale * real(1 + kRootSlack)
                : hn::NegMulAdd(distance * scale, real(1 - kRootSlack), real(1 + kSlack));
        return hn::IfThenZeroElse(black, hn::Min(hn::ZeroIfNegative(normed), real(1)));
    }

private:
    struct Window {
        std::array<Word, Channels> sums;
        Word wrappedSquares;
        Real squares;
    };

#if HWY_ARCH_ARM_V7
    // On 32-bit ARM, division and square roots are only estimates that are refined a few times.
    static constexpr float kRootSlack = 64 * kSlack;
#else
    static constexpr float kRootSlack = kSlack;
#endif

    static HWY_INLINE Real inverseRoot(Real value)
    {
        return real(1) / hn::Sqrt(hn::Max(value, real(1)));
    }

    template <int Planes>
    HWY_INLINE std::array<Word, Planes> sumPlanes(const uint32_t *integrals) const
    {
        std::array<Word, Planes> sums;
        sums.fill(hn::Zero(kWord));
        for (const CornerPair &pair : corners_) {
            for (int plane = 0; plane < Planes; plane++) {
                const uint32_t *at = integrals + plane * planePitch_;
                sums[plane] += hn::LoadU(kWord, at + pair.plus) - hn::LoadU(kWord, at + pair.minus);
            }
        }
        return sums;
    }

    HWY_INLINE Window sumWindow(const uint32_t *integrals) const
    {
        const std::array<Word, Channels + 1> sums = sumPlanes<Channels + 1>(integrals);
        Window window;
        for (int channel = 0; channel < Channels; channel++)
            window.sums[channel] = sums[channel];
        window.wrappedSquares = sums[Channels];
        window.squares = toReal(sums[Channels]);
        if (large_) {
            const Word high = sumPlanes<1>(integrals + (Channels + 1) * planePitch_)[0];
            window.squares = hn::MulAdd(toReal(high), real(256),
                                        toReal(sums[Channels] - hn::ShiftLeft<8>(high)));
        }
        return window;
    }

    HWY_INLINE Real boundCoefficient(Real covariance, const Window &window) const
    {
        const Real whole = window.squares * real(count_);
        Real rough = whole;
        Word wrapped = window.wrappedSquares * hn::Set(kWord, count_);
        Word differs = hn::Zero(kWord);
        for (int channel = 0; channel < Channels; channel++) {
            const Word sum = window.sums[channel];
            rough = hn::NegMulAdd(toReal(sum), toReal(sum), rough);
            wrapped -= sum * sum;
            differs |= sum ^ hn::Set(kWord, sums_[channel]);
        }
        // In floats, cancellation destroys a small variance. But a small variance is exact in the
        // low 32 bits of the integer sums.
        const auto exact = hn::MulAdd(whole, real(kSlack), rough) < real(0x1p30);
        const Real scaledVariance =
            hn::IfThenElse(exact, toReal(wrapped), hn::NegMulAdd(whole, real(kSlack), rough));
        const auto maybeFlat = scaledVariance <= hn::Zero(kReal);
        if (scale_ == 0) {
            const auto sameMean = hn::RebindMask(kReal, differs == hn::Zero(kWord));
            return hn::IfThenElseZero(hn::And(maybeFlat, sameMean), real(1));
        }
        const Real normed = hn::ZeroIfNegative(covariance) * real(scale_ * (1 + kRootSlack)) *
                            inverseRoot(scaledVariance);
        return hn::IfThenZeroElse(hn::And(exact, maybeFlat), hn::Min(normed, real(1)));
    }

    const Method method_;
    const std::vector<CornerPair> &corners_;
    const ptrdiff_t planePitch_;
    const bool large_;
    const uint32_t count_;
    const float squares_;
    float scale_; // This is 0 if the pattern's factor in the denominator is 0.
    std::array<float, Channels> means_;
    std::array<uint32_t, Channels> sums_;
};

} // namespace clvideo::match::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
