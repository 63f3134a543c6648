// SPDX-License-Identifier: LGPL-2.1-or-later
#include "resample/ramp.h"

#include "resample/field.h"

namespace clvideo::chain {
namespace {

constexpr int64_t kOne = int64_t{1} << TapRamp::kExtraBits;

// Returns the quotient with the extra bits, rounded up.
int64_t divideFinely(int64_t dividend, int64_t divisor)
{
    const auto [quotient, rest] = std::div(dividend, divisor);
    return quotient * kOne + (rest * kOne + (rest > 0 ? divisor - 1 : 0)) / divisor;
}

void followPixels(TapRamp &ramp, const AxisMap &map, const Field &from)
{
    const int64_t pixel = kOne * kWholeWeight / from.spacing();
    ramp.start = pixel * (map.sourceBegin + (map.reversed ? map.sourceLength - 1 : 0));
    ramp.step = map.reversed ? -pixel : pixel;
    ramp.highest = (from.count - 1) << kWeightBits;
    ramp.mask = ~TapRamp::kFraction;
}

// `position` is that of the first entry in the output.
void followScale(TapRamp &ramp, const AxisMap &map, const Field &from, double position, int spacing,
                 bool nearest)
{
    // Positions are multiples of half a pixel. So the length times a place is a whole number.
    const int64_t halfPixel = kWholeWeight / 2 / from.spacing();
    const auto halves = [](double pixels) { return static_cast<int64_t>(2 * pixels); };
    const int length = map.length;
    const int64_t slope = halfPixel * (map.reversed ? -map.sourceLength : map.sourceLength);
    const int edge = map.sourceBegin + (map.reversed ? map.sourceLength : 0);
    const int64_t first =
        halfPixel * halves(edge - from.origin) * length + slope * halves(position - map.begin);
    // A tie between two weights goes to the first tap, and one between two samples to the later
    // one along the output.
    const int64_t rounding =
        !nearest ? (length - 1) / 2 : int64_t{kWholeWeight / 2} * length - (map.reversed ? 1 : 0);

    ramp.start = divideFinely(first + rounding, length);
    ramp.step = divideFinely(2 * slope * spacing, length);
    const auto [lowest, highest] = from.limits(map.sourceBegin, map.sourceLength);
    ramp.lowest = lowest << kWeightBits;
    ramp.highest = highest << kWeightBits;
    ramp.mask = nearest ? ~TapRamp::kFraction : ~0;
}

} // namespace

std::pair<int, int> TapRamp::span() const
{
    const auto [low, high] = std::minmax({placeOf(0), placeOf(size - 1)});
    return {firstTap(low), lastTap(high) + 1};
}

bool TapRamp::comesSecond() const
{
    const auto [begin, end] = span();
    return filtersAcrossFirst(end - begin, size);
}

TapTable TapRamp::table() const
{
    const auto [begin, end] = span();
    TapTable table{fields,
                   2,
                   begin,
                   end,
                   std::vector<TapTable::Entry>(size),
                   std::vector<int16_t>(size_t{2} * size)};
    int fractions = 0;
    auto weight = table.weights.begin();
    for (int index = 0; index < size; index++) {
        const int place = placeOf(index);
        const int second = place & kFraction;
        table.entries[index] = {firstTap(place), second != 0 ? 2 : 1};
        *weight++ = static_cast<int16_t>(kWholeWeight - second);
        *weight++ = static_cast<int16_t>(second);
        fractions |= second;
    }
    if (fractions == 0) {
        table.maxCount = 1;
        table.weights.assign(size, kWholeWeight);
    }
    return table;
}

std::optional<TapRamp> makeRamp(const AxisMap &map, const Sampling &in, const Sampling &out,
                                const Filter &filter)
{
    if (map.interlaced)
        return std::nullopt;
    const Field from(in, map.field.has_value(), map.field.value_or(0));
    const Field to(out, false, 0);
    const auto [begin, end] = outputSpan(map, out);
    TapRamp ramp;
    ramp.size = end - begin;
    ramp.parity = from.parity;
    ramp.fields = from.step;
    if (!filter.scales) {
        if (to.factor > 1 || (from.factor > 1 && !filter.repeatsChroma(in, out)))
            return std::nullopt;
        followPixels(ramp, map, from);
        return ramp;
    }

    const ScaleMethod method =
        filter.methodFor(1.0 * to.spacing() * map.sourceLength / map.length / from.spacing());
    if (!hasTwoTaps(method))
        return std::nullopt;
    followScale(ramp, map, from, to.position(begin), to.spacing(), method == ScaleMethod::Nearest);
    return ramp;
}

} // namespace clvideo::chain
