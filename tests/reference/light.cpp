// SPDX-License-Identifier: LGPL-2.1-or-later
#include "reference/light.h"

#include <algorithm>
#include <cmath>

namespace clvideo::reference {
namespace {

using Vector = ColorSteps::Signals;
using Columns = std::array<Vector, 3>;

constexpr double kWhite = 203;
constexpr double kHlgPeak = 1000;

// These are the numbers of BT.2100's tables 4 and 5.
constexpr double kM1 = 0.1593017578125, kM2 = 78.84375;
constexpr double kC1 = 0.8359375, kC2 = 18.8515625, kC3 = 18.6875;
constexpr double kA = 0.17883277, kB = 0.28466892, kC = 0.55991073;

double pqOf(double light)
{
    const double y = std::pow(light / 10000, kM1);
    return std::pow((kC1 + kC2 * y) / (1 + kC3 * y), kM2);
}

double lightOfPq(double signal)
{
    const double e = std::pow(signal, 1 / kM2);
    return 10000 * std::pow(std::max(e - kC1, 0.0) / (kC2 - kC3 * e), 1 / kM1);
}

double dot(const Vector &a, const Vector &b)
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

Vector cross(const Vector &a, const Vector &b)
{
    return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

// Returns how much of each column makes the target, by Cramer's rule.
Vector solve(const Columns &columns, const Vector &target)
{
    const auto &[a, b, c] = columns;
    const double volume = dot(a, cross(b, c));
    return {dot(target, cross(b, c)) / volume, dot(a, cross(target, c)) / volume,
            dot(a, cross(b, target)) / volume};
}

// Returns the XYZ of each primary, at its strength in a white of luminance 1.
Columns xyzOf(const Primaries &primaries)
{
    const auto direction = [&](int index) {
        return Vector{primaries.x[index], primaries.y[index],
                      1 - primaries.x[index] - primaries.y[index]};
    };
    Columns columns = {direction(0), direction(1), direction(2)};
    const Vector strengths = solve(columns, direction(3));
    for (int index = 0; index < 3; index++) {
        for (double &value : columns[index])
            value *= strengths[index] / primaries.y[3];
    }
    return columns;
}

// Returns the same as Bradford's cone responses, adapted to the white.
Columns conesOf(const Primaries &primaries)
{
    constexpr Columns kCones = {
        {{0.8951, 0.2664, -0.1614}, {-0.7502, 1.7135, 0.0367}, {0.0389, -0.0685, 1.0296}}};
    const Columns xyz = xyzOf(primaries);
    Columns cones{};
    for (int cone = 0; cone < 3; cone++) {
        const Vector responses = {dot(kCones[cone], xyz[0]), dot(kCones[cone], xyz[1]),
                                  dot(kCones[cone], xyz[2])};
        for (int index = 0; index < 3; index++)
            cones[index][cone] = responses[index] / dot(responses, {1, 1, 1});
    }
    return cones;
}

} // namespace

double toneMapped(double light, double peak)
{
    const double top = pqOf(kWhite) / pqOf(peak);
    const double knee = 1.5 * top - 0.5;
    const double in = pqOf(std::min(light, peak)) / pqOf(peak);
    if (in <= knee)
        return light;
    const double t = (in - knee) / (1 - knee);
    const double out = (2 * t * t * t - 3 * t * t + 1) * knee +
                       (t * t * t - 2 * t * t + t) * (1 - knee) + (3 * t * t - 2 * t * t * t) * top;
    return lightOfPq(out * pqOf(peak));
}

ColorSteps::ColorSteps(const ColorSpace &from, const ColorSpace &to, double peak)
    : from_(from), to_(to), peak_(peak)
{
    for (int index = 0; index < 3; index++) {
        inLuminance_[index] = xyzOf(from.primaries)[index][1];
        const Vector column = solve(conesOf(to.primaries), conesOf(from.primaries)[index]);
        for (int row = 0; row < 3; row++)
            gamut_[row][index] = column[row];
    }
}

ColorSteps::Signals ColorSteps::operator()(const Signals &signals, double error) const
{
    Vector light{};
    for (int index = 0; index < 3; index++) {
        const double signal = std::clamp(signals[index], 0.0, 1.0);
        if (from_.transfer == Transfer::Hlg)
            light[index] =
                signal <= 0.5 ? signal * signal / 3 : (std::exp((signal - kC) / kA) + kB) / 12;
        else
            light[index] =
                from_.transfer == Transfer::Pq ? lightOfPq(signal) : kWhite * std::pow(signal, 2.4);
    }
    if (from_.transfer == Transfer::Hlg) {
        const double gain = kHlgPeak * std::pow(dot(inLuminance_, light), 0.2);
        for (double &value : light)
            value *= gain;
    }

    const double luminance = dot(inLuminance_, light);
    const double noise = error * *std::max_element(light.begin(), light.end());
    Vector out{};
    for (int index = 0; index < 3; index++)
        out[index] = std::max(dot(gamut_[index], light) + noise, 0.0);

    const double highest = *std::max_element(out.begin(), out.end());
    const bool mapsTones = from_.isHdr() && !to_.isHdr() && peak_ > kWhite && highest > 0;
    const double gain = mapsTones ? toneMapped(highest, peak_) / highest : 1;
    for (double &value : out) {
        if (to_.transfer == Transfer::Hlg) {
            const double scene =
                luminance > 0 ? value / kHlgPeak / std::pow(luminance / kHlgPeak, 1 / 6.0) : 0;
            value = scene <= 1 / 12.0 ? std::sqrt(3 * scene) : kA * std::log(12 * scene - kB) + kC;
        } else {
            value = to_.transfer == Transfer::Pq ? pqOf(value)
                                                 : std::pow(gain * value / kWhite, 1 / 2.4);
        }
        value = std::min(value, 1.0);
    }
    return out;
}

} // namespace clvideo::reference
