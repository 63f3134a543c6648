// SPDX-License-Identifier: LGPL-2.1-or-later
#include "color/light.h"

#include <algorithm>
#include <cmath>

namespace clvideo::chain {
namespace {

constexpr double kSdrGamma = 2.4;
constexpr double kPqRange = 10000;

constexpr double kPqM1 = 2610.0 / 16384;
constexpr double kPqM2 = 2523.0 / 32;
constexpr double kPqC1 = 3424.0 / 4096;
constexpr double kPqC2 = 2413.0 / 128;
constexpr double kPqC3 = 2392.0 / 128;

constexpr double kHlgA = 0.17883277;
constexpr double kHlgB = 1 - 4 * kHlgA;
constexpr double kHlgC = 0.55991073;

// This takes XYZ to the cones' responses, in which one white is scaled to another.
constexpr Matrix3 kBradford = {
    {{0.8951, 0.2664, -0.1614}, {-0.7502, 1.7135, 0.0367}, {0.0389, -0.0685, 1.0296}}};

Matrix3 toXyz(const Primaries &primaries)
{
    const auto &[x, y] = primaries;
    const Matrix3 directions = {{{x[0], x[1], x[2]},
                                 {y[0], y[1], y[2]},
                                 {1 - x[0] - y[0], 1 - x[1] - y[1], 1 - x[2] - y[2]}}};
    const Rgb white = {x[3] / y[3], 1, (1 - x[3] - y[3]) / y[3]};
    return directions * diagonal(inverse(directions) * white);
}

// Returns the matrix to the cones' responses, as parts of those to white.
Matrix3 toCones(const Primaries &primaries)
{
    const Matrix3 cones = kBradford * toXyz(primaries);
    return inverse(diagonal(cones * Rgb{1, 1, 1})) * cones;
}

} // namespace

double brightestOf(Transfer transfer)
{
    return transfer == Transfer::Pq ? kPqRange : transfer == Transfer::Hlg ? kUsualPeak : kSdrWhite;
}

double systemGammaOf(Transfer transfer)
{
    return transfer == Transfer::Hlg ? 1.2 : 1;
}

double toLinear(Transfer transfer, double signal)
{
    if (transfer == Transfer::Sdr)
        return std::pow(signal, kSdrGamma);
    if (transfer == Transfer::Hlg)
        return signal <= 0.5 ? signal * signal / 3
                             : (std::exp((signal - kHlgC) / kHlgA) + kHlgB) / 12;
    const double power = std::pow(signal, 1 / kPqM2);
    return std::pow(std::max(power - kPqC1, 0.0) / (kPqC2 - kPqC3 * power), 1 / kPqM1);
}

double toSignal(Transfer transfer, double linear)
{
    if (transfer == Transfer::Sdr)
        return std::pow(linear, 1 / kSdrGamma);
    if (transfer == Transfer::Hlg)
        return 12 * linear <= 1 ? std::sqrt(3 * linear)
                                : kHlgA * std::log(12 * linear - kHlgB) + kHlgC;
    const double power = std::pow(linear, kPqM1);
    return std::pow((kPqC1 + kPqC2 * power) / (1 + kPqC3 * power), kPqM2);
}

Rgb luminanceWeights(const Primaries &primaries)
{
    return toXyz(primaries)[1];
}

Matrix3 gamutMatrix(const Primaries &from, const Primaries &to)
{
    return inverse(toCones(to)) * toCones(from);
}

ToneCurve::ToneCurve(double peak)
    : peak_(toSignal(Transfer::Pq, peak / kPqRange)),
      top_(toSignal(Transfer::Pq, kSdrWhite / kPqRange) / peak_), knee_(1.5 * top_ - 0.5)
{
}

double ToneCurve::knee() const
{
    return kPqRange * toLinear(Transfer::Pq, knee_ * peak_);
}

double ToneCurve::operator()(double light) const
{
    // With the knee at this place, the Hermite spline is a pure cube.
    const double rest = (1 - toSignal(Transfer::Pq, light / kPqRange) / peak_) / (1 - knee_);
    return kPqRange * toLinear(Transfer::Pq, peak_ * (top_ - (top_ - knee_) * rest * rest * rest));
}

Rgb signalsIn(const ColorSpace &space, const Rgb &ordinary)
{
    if (space == ColorSpace{})
        return ordinary;
    Rgb values = ordinary;
    for (double &value : values)
        value = toLinear(Transfer::Sdr, value) * kSdrWhite / brightestOf(space.transfer);
    values = gamutMatrix({}, space.primaries) * values;
    const double luminance = dot(luminanceWeights(space.primaries), values);
    const double gain =
        luminance > 0 ? std::pow(luminance, 1 / systemGammaOf(space.transfer) - 1) : 0;
    for (double &value : values)
        value = toSignal(space.transfer, std::clamp(value * gain, 0.0, 1.0));
    return values;
}

} // namespace clvideo::chain
