// SPDX-License-Identifier: LGPL-2.1-or-later
#include "tuning/tuning.h"

#include <cmath>

namespace clvideo::tuning {
namespace {

// Lamps that do not glow, such as fluorescent tubes, lie up to this far from the curve.
constexpr double kMaxDistanceFromCurve = 0.05;

// On a typical sensor, a million divided by the temperature rises by this much when the logarithm
// of red / blue rises by 1.
constexpr double kTypicalMiredSlope = 177;
constexpr double kLowestMired = 1e6 / 15000;
constexpr double kHighestMired = 1e6 / 2000;

struct CurvePoint {
    double temperature;
    WhitePoint white;
    double distance;
};

CurvePoint nearestOnCurve(const ByTemperature<WhitePoint> &curve, WhitePoint light)
{
    CurvePoint nearest{0, {}, INFINITY};
    for (size_t index = 1; index < curve.size(); index++) {
        const auto &[start, from] = curve[index - 1];
        const auto &[end, to] = curve[index];
        const double red = to.red - from.red;
        const double blue = to.blue - from.blue;
        const double along = (light.red - from.red) * red + (light.blue - from.blue) * blue;
        const double part = along > 0 ? std::min(along / (red * red + blue * blue), 1.0) : 0;
        const WhitePoint white{from.red + part * red, from.blue + part * blue};
        const double distance = std::hypot(light.red - white.red, light.blue - white.blue);
        if (distance < nearest.distance)
            nearest = {start + part * (end - start), white, distance};
    }
    return nearest;
}

// The distance counts in units of that from the centre to the farthest corner.
double radialGain(const std::vector<double> &model, double aspect, double x, double y)
{
    const double reach =
        std::hypot(aspect * std::max(model[0], 1 - model[0]), std::max(model[1], 1 - model[1]));
    const double distance = std::hypot(aspect * (x - model[0]), y - model[1]) / reach;
    double sum = 0;
    for (size_t term = model.size(); term-- > 2;)
        sum = (sum + model[term]) * distance * distance;
    return 1 + sum;
}

double tableGain(const Shading &shading, const std::vector<double> &table, double x, double y)
{
    const Interval across(shading.columns, x);
    const Interval down(shading.rows, y);
    const auto inRow = [&](size_t row) {
        const double *gains = &table[row * shading.columns.size()];
        return across.mix(gains[across.first], gains[across.second]);
    };
    return down.mix(inRow(down.first), inRow(down.second));
}

} // namespace

Interval::Interval(const std::vector<double> &positions, double position)
{
    const auto above = std::upper_bound(positions.begin(), positions.end(), position);
    const auto count = static_cast<size_t>(above - positions.begin());
    first = std::max<size_t>(count, 1) - 1;
    second = std::min(count, positions.size() - 1);
    if (first != second)
        weight = (position - positions[first]) / (positions[second] - positions[first]);
}

ChannelTables Shading::gainsAt(double temperature, double aspect, const View &view) const
{
    const Interval interval(sets, temperature);
    ChannelTables gains;
    for (size_t channel = 0; channel < gains.size(); channel++) {
        for (const double row : rows) {
            for (const double column : columns) {
                const double x = view.x + column * view.width;
                const double y = view.y + row * view.height;
                const auto gainIn = [&](size_t set) {
                    const std::vector<double> &table = sets[set].second[channel];
                    return radial ? radialGain(table, aspect, x, y) : tableGain(*this, table, x, y);
                };
                gains[channel].push_back(
                    interval.mix(gainIn(interval.first), gainIn(interval.second)));
            }
        }
    }
    return gains;
}

WhitePoint Tuning::whitePointAt(double temperature) const
{
    const Interval interval(whitePoints, temperature);
    const WhitePoint &first = whitePoints[interval.first].second;
    const WhitePoint &second = whitePoints[interval.second].second;
    return {interval.mix(first.red, second.red), interval.mix(first.blue, second.blue)};
}

ColorCorrection Tuning::correctionAt(double temperature) const
{
    const Interval interval(corrections, temperature);
    const auto mix = [&](auto numbers, const auto &second) {
        for (size_t index = 0; index < numbers.size(); index++)
            numbers[index] = interval.mix(numbers[index], second[index]);
        return numbers;
    };
    const ColorCorrection &first = corrections[interval.first].second;
    const ColorCorrection &second = corrections[interval.second].second;
    return {mix(first.matrix, second.matrix), mix(first.offsets, second.offsets)};
}

double Tuning::temperatureOf(WhitePoint light) const
{
    if (whitePoints.size() > 1)
        return nearestOnCurve(whitePoints, light).temperature;
    const auto [temperature, white] =
        whitePoints.empty() ? std::pair{kDefaultTemperature, WhitePoint{}} : whitePoints.front();
    const double redness = std::log(light.red / light.blue) - std::log(white.red / white.blue);
    return 1e6 / std::clamp(1e6 / temperature + kTypicalMiredSlope * redness, kLowestMired,
                            kHighestMired);
}

WhitePoint Tuning::nearestPlausible(WhitePoint light) const
{
    if (whitePoints.size() < 2)
        return light;
    const CurvePoint nearest = nearestOnCurve(whitePoints, light);
    if (nearest.distance <= kMaxDistanceFromCurve)
        return light;
    const double part = kMaxDistanceFromCurve / nearest.distance;
    return {nearest.white.red + part * (light.red - nearest.white.red),
            nearest.white.blue + part * (light.blue - nearest.white.blue)};
}

} // namespace clvideo::tuning
