// SPDX-License-Identifier: LGPL-2.1-or-later
#include "color/adjustments.h"

#include <algorithm>
#include <cmath>

namespace clvideo::chain {
namespace {

// These are minimax fits through black and white. Their largest errors are 0.48 and 0.65 of an
// 8-bit code.
constexpr GammaSpline kSrgbSpline = {28583, 12043, {44095, 9526, 1628}, {1, 4, 20}};
constexpr GammaSpline kBt709Spline = {32036, 12831, {44132, 13774, 8675}, {1, 2, 4}};

constexpr int kFinestMatrixShift = 14;

double encode(Gamma gamma, double linear)
{
    if (gamma == Gamma::Srgb)
        return linear <= 0.0031308 ? 12.92 * linear : 1.055 * std::pow(linear, 1 / 2.4) - 0.055;
    return linear < 0.018 ? 4.5 * linear : 1.099 * std::pow(linear, 0.45) - 0.099;
}

GammaCurve tabulate(Gamma gamma, bool exact)
{
    GammaCurve curve{std::vector<uint16_t>(kFullScale + 1)};
    if (!exact)
        curve.spline = gamma == Gamma::Srgb ? kSrgbSpline : kBt709Spline;
    for (uint32_t x = 0; x <= kFullScale; x++) {
        curve.table[x] = exact ? static_cast<uint16_t>(std::lround(
                                     kFullScale * encode(gamma, x / double{kFullScale})))
                               : curve.spline->at(x);
    }
    return curve;
}

template <Gamma Kind, bool Exact>
const GammaCurve *sharedCurve()
{
    static const GammaCurve curve = tabulate(Kind, Exact);
    return &curve;
}

// Returns segments through the values of level(x) at their ends.
template <int Shift, typename Level>
Segments<Shift> fitSegments(const Level &level)
{
    Segments<Shift> segments{};
    for (int index = 0; index < Segments<Shift>::kCount; index++) {
        segments.starts[index] = static_cast<uint16_t>(level(index << Shift));
        segments.rises[index] =
            static_cast<uint16_t>(level((index + 1) << Shift) - segments.starts[index]);
    }
    return segments;
}

} // namespace

FixedMatrix::FixedMatrix(const ColorMatrix &matrix, const ColorOffsets &added)
    : shift(kFinestMatrixShift)
{
    double largestSum = 0;
    for (size_t row = 0; row < 9; row += 3) {
        offsets[row / 3] = static_cast<int32_t>(std::lround(added[row / 3] * kFullScale));
        for (const double sign : {-1.0, 1.0}) {
            largestSum = std::max(largestSum, std::max(0.0, sign * matrix[row]) +
                                                  std::max(0.0, sign * matrix[row + 1]) +
                                                  std::max(0.0, sign * matrix[row + 2]) +
                                                  std::max(0.0, sign * added[row / 3]));
        }
    }
    while (std::ldexp(largestSum, shift) > INT16_MAX - 3)
        shift--;

    // Rounding the running sum keeps each row's total, so white stays white.
    for (size_t row = 0; row < 9; row += 3) {
        double sum = 0;
        long given = 0;
        for (size_t entry = row; entry < row + 3; entry++) {
            sum += matrix[entry];
            const long total = std::lround(std::ldexp(sum, shift));
            entries[entry] = static_cast<int32_t>(total - given);
            given = total;
        }
    }
}

ColorMatrix multiply(const ColorMatrix &left, const ColorMatrix &right)
{
    ColorMatrix product{};
    for (size_t entry = 0; entry < product.size(); entry++) {
        for (size_t term = 0; term < 3; term++)
            product[entry] += left[entry / 3 * 3 + term] * right[3 * term + entry % 3];
    }
    return product;
}

ColorOffsets multiply(const ColorMatrix &left, const ColorOffsets &right)
{
    ColorOffsets product{};
    for (size_t entry = 0; entry < left.size(); entry++)
        product[entry / 3] += left[entry] * right[entry % 3];
    return product;
}

ColorMatrix saturationMatrix(double saturation)
{
    const LumaWeights luma = lumaWeights(Matrix::Bt709);
    const std::array weights = {luma.red, luma.green(), luma.blue};
    ColorMatrix matrix{};
    for (size_t entry = 0; entry < matrix.size(); entry++)
        matrix[entry] = (1 - saturation) * weights[entry % 3] + (entry % 4 == 0 ? saturation : 0);
    return matrix;
}

uint16_t GammaSpline::at(uint32_t x) const
{
    const auto squared = [](uint32_t value) { return value * value >> 16; };
    const uint32_t n = kFullScale - x;
    uint32_t below = n * (slope + (n * bend >> 16)) >> 16;
    for (size_t index = 0; index < knots.size(); index++)
        below += x < knots[index] ? squared(squared((knots[index] - x) * scales[index])) : 0;
    return static_cast<uint16_t>(kFullScale - below);
}

const GammaCurve *gammaCurve(Gamma gamma, bool exact)
{
    if (gamma == Gamma::Srgb)
        return exact ? sharedCurve<Gamma::Srgb, true>() : sharedCurve<Gamma::Srgb, false>();
    if (gamma == Gamma::Bt709)
        return exact ? sharedCurve<Gamma::Bt709, true>() : sharedCurve<Gamma::Bt709, false>();
    return nullptr;
}

GammaCurve curveFromTable(std::vector<uint16_t> table, bool exact)
{
    if (exact || !std::is_sorted(table.begin(), table.end()))
        return {std::move(table)};

    constexpr int kEndOfShadows = decltype(GammaSegments::shadows)::kLast + 1;
    const GammaSegments segments = {
        fitSegments<10>([&](int x) { return table[x]; }), fitSegments<12>([&](int x) {
            return table[std::clamp(x, kEndOfShadows, kFullScale)] - table[kEndOfShadows];
        })};
    std::vector<uint16_t> fitted(table.size());
    for (uint32_t x = 0; x <= kFullScale; x++) {
        fitted[x] = static_cast<uint16_t>(segments.shadows.at(x) + segments.rest.at(x));
        if (std::abs(fitted[x] - table[x]) > 128)
            return {std::move(table)};
    }
    return {std::move(fitted), std::nullopt, segments};
}

Contrast::Contrast(double factor)
    : cut(static_cast<uint16_t>(factor > 1 ? std::lround(32768 * (1 - 1 / factor)) : 0)),
      halfSlope(static_cast<uint16_t>(std::min<long>(std::lround(32768 * factor), kFullScale))),
      halfLift(static_cast<uint16_t>(factor < 1 ? std::lround(16384 * (1 - factor)) : 0))
{
}

} // namespace clvideo::chain
