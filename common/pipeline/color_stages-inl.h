// SPDX-License-Identifier: LGPL-2.1-or-later
// The stages that change the colours of a row of RGB.
// Highway includes this file once for each target.
#if defined(CLVIDEO_PIPELINE_COLOR_STAGES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef CLVIDEO_PIPELINE_COLOR_STAGES_INL_H
#undef CLVIDEO_PIPELINE_COLOR_STAGES_INL_H
#else
#define CLVIDEO_PIPELINE_COLOR_STAGES_INL_H
#endif

#include "pipeline/blocks-inl.h"
#include "pipeline/color.h"

HWY_BEFORE_NAMESPACE();
namespace clvideo::pipeline::HWY_NAMESPACE {

// Multiplies each pixel by a colour matrix.
class MatrixStage final : public RowStage {
public:
    explicit MatrixStage(const FixedMatrix &matrix) : matrix_(matrix) {}

    void apply(const PixelRow &row, int width) const override
    {
        const int pairs = divideUp(width, 2);
        const hn::ScalableTag<int32_t> wide;
        const hn::Rebind<uint16_t, decltype(wide)> narrow;
        const std::array<int32_t, 9> matrix = matrix_.entries;
        const std::array<uint16_t *, 3> channels = row.channels;
        const int shift = matrix_.shift;

        for (const ptrdiff_t start : {ptrdiff_t{0}, row.half}) {
            for (ptrdiff_t at = start; at < start + pairs; at += hn::MaxLanes(wide)) {
                const auto red = hn::PromoteTo(wide, hn::Load(narrow, channels[kRed] + at));
                const auto green = hn::PromoteTo(wide, hn::Load(narrow, channels[kGreen] + at));
                const auto blue = hn::PromoteTo(wide, hn::Load(narrow, channels[kBlue] + at));
                for (size_t color = 0; color < 3; color++) {
                    auto sum = hn::Set(wide, 1 << (shift - 1));
                    sum = hn::Add(sum, hn::Mul(red, hn::Set(wide, matrix[3 * color])));
                    sum = hn::Add(sum, hn::Mul(green, hn::Set(wide, matrix[3 * color + 1])));
                    sum = hn::Add(sum, hn::Mul(blue, hn::Set(wide, matrix[3 * color + 2])));
                    hn::Store(hn::DemoteTo(narrow, hn::ShiftRightSame(sum, shift)), narrow,
                              channels[color] + at);
                }
            }
        }
    }

private:
    const FixedMatrix &matrix_;
};

// Encodes each linear value with a gamma curve.
class GammaStage final : public RowStage {
public:
    explicit GammaStage(const GammaCurve &curve) : curve_(curve) {}

    void apply(const PixelRow &row, int width) const override
    {
        const int pairs = divideUp(width, 2);
        const std::optional<GammaSpline> spline = curve_.spline;
        const uint16_t *table = curve_.table.data();
        for (uint16_t *channel : row.channels) {
            for (uint16_t *values : {channel, channel + row.half}) {
                for (ptrdiff_t at = 0; spline && at < pairs; at += kLanes)
                    hn::Store(encode(*spline, hn::Load(kU16, values + at)), kU16, values + at);
                if (!spline)
                    lookUp(table, values, pairs);
            }
        }
    }

private:
    // A loop of one value at a time is so short that its speed depends on its address. The values
    // past `count` lie in the row's margin.
    static HWY_INLINE void lookUp(const uint16_t *table, uint16_t *values, int count)
    {
        constexpr int kAtOnce = 4;
        for (ptrdiff_t at = 0; at < count; at += kAtOnce) {
            for (ptrdiff_t index = at; index < at + kAtOnce; index++)
                values[index] = table[values[index]];
        }
    }

    static HWY_INLINE U16 fourthPower(U16 values)
    {
        const U16 square = hn::MulHigh(values, values);
        return hn::MulHigh(square, square);
    }

    // This is GammaSpline::at() for a vector.
    static HWY_INLINE U16 encode(const GammaSpline &spline, U16 x)
    {
        const U16 n = hn::Not(x);
        U16 below =
            hn::MulHigh(n, hn::Add(splat(spline.slope), hn::MulHigh(n, splat(spline.bend))));
        below = hn::Add(below, fourthPower(hn::SaturatedSub(splat(spline.knots[0]), x)));
        for (size_t index = 1; index < spline.knots.size(); index++) {
            const U16 distance = hn::SaturatedSub(splat(spline.knots[index]), x);
            below = hn::Add(below, fourthPower(hn::Mul(distance, splat(spline.scales[index]))));
        }
        return hn::Not(below);
    }

    const GammaCurve &curve_;
};

} // namespace clvideo::pipeline::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
