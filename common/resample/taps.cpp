// SPDX-License-Identifier: LGPL-2.1-or-later
#include "resample/taps.h"

#include "resample/field.h"
#include "resample/ramp.h"
#include "rows/fixed_point.h"

#include "image/image.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

namespace clvideo::chain {
namespace {

double sinc(double x)
{
    return x == 0 ? 1 : std::sin(M_PI * x) / (M_PI * x);
}

// See Mitchell and Netravali, "Reconstruction filters in computer graphics" (1988).
double cubic(double x, double b, double c)
{
    if (x < 1)
        return (((12 - 9 * b - 6 * c) * x - 18 + 12 * b + 6 * c) * x * x + 6 - 2 * b) / 6;
    return ((((-b - 6 * c) * x + 6 * b + 30 * c) * x - 12 * b - 48 * c) * x + 8 * b + 24 * c) / 6;
}

double radiusOf(ScaleMethod method)
{
    return method == ScaleMethod::Lanczos ? 3 : method == ScaleMethod::Bilinear2 ? 1 : 2;
}

// The distance is from 0 to the filter's radius.
double weightAt(ScaleMethod method, double distance)
{
    switch (method) {
    case ScaleMethod::Lanczos:
        return sinc(distance) * sinc(distance / 3);
    case ScaleMethod::FourTap:
    case ScaleMethod::Sinc:
        return sinc(distance);
    case ScaleMethod::Hermite:
        return cubic(distance, 0, 0);
    case ScaleMethod::Spline:
        return cubic(distance, 1, 0);
    case ScaleMethod::CatmullRom:
        return cubic(distance, 0, 0.5);
    case ScaleMethod::Mitchell:
        return cubic(distance, 1.0 / 3, 1.0 / 3);
    default:
        return 1 - distance;
    }
}

// Works out the taps of one output sample at a time, in real numbers.
class TapDesigner {
public:
    TapDesigner(const AxisMap &map, const Sampling &in, const Sampling &out, const Filter &filter)
        : map_(map), in_(in), out_(out), filter_(filter)
    {
    }

    // Returns the stored index of the first tap. weights() then has the taps, in any scale.
    int design(int output)
    {
        const Field to(out_, map_.interlaced, output);
        const int sample = output / to.step;
        // The output's field shows the field that its first row within the picture comes from.
        const int firstRow = map_.begin + ((to.parity - map_.begin) & (to.step - 1));
        const Field from(
            in_, map_.interlaced || map_.field,
            map_.field.value_or(sourcePixel(map_.sourceLength > 1 ? firstRow : map_.begin)));
        const double offset = (to.position(sample) - map_.begin) * map_.sourceLength / map_.length;
        const double at =
            from.sampleAt(map_.sourceBegin + (map_.reversed ? map_.sourceLength - offset : offset));

        weights_.clear();
        if (filter_.scales) {
            std::tie(lowest_, highest_) = from.limits(map_.sourceBegin, map_.sourceLength);
            scale(at, 1.0 * to.spacing() * map_.sourceLength / map_.length / from.spacing());
            return from.stored(first_);
        }

        lowest_ = 0;
        highest_ = from.count - 1;
        const int pixel = to.firstPixel(sample);
        if (from.factor == 1 && to.factor > 1)
            reduce(from, to, out_.cosited ? std::max(pixel, firstRow) : pixel);
        else if (from.factor > 1 && !filter_.repeatsChroma(in_, out_))
            resite(at, std::max(to.factor / from.factor, 1));
        else
            add(from.covering(sourcePixel(std::max(pixel, firstRow))), 1);
        return from.stored(first_);
    }

    const std::vector<double> &weights() const { return weights_; }

private:
    // This is exact if the picture keeps its size. Otherwise only the parity has a meaning.
    int sourcePixel(int pixel) const
    {
        const int offset = pixel - map_.begin;
        return map_.sourceBegin + (map_.reversed ? map_.sourceLength - 1 - offset : offset);
    }

    // Samples must come in rising order, with no gap. One outside the limits counts as the nearest.
    void add(int sample, double weight)
    {
        sample = std::clamp(sample, lowest_, highest_);
        if (weights_.empty())
            first_ = sample;
        weights_.resize(sample - first_ + 1);
        weights_.back() += weight;
    }

    void interpolate(double at)
    {
        const double before = std::floor(at);
        add(static_cast<int>(before), 1 - (at - before));
        add(static_cast<int>(before) + 1, at - before);
    }

    // Makes a sample at `at` from subsampled chroma, with `ratio` input samples for each output
    // sample. The weights are those of reduce(), and their centre is exactly `at`.
    void resite(double at, int ratio)
    {
        const double reach = out_.cosited ? ratio : (ratio + 1) / 2.0;
        const double highest = out_.cosited ? ratio : 1;
        for (auto tap = static_cast<int>(std::floor(at - reach)) + 1; tap < at + reach; tap++)
            add(tap, std::min(reach - std::abs(tap - at), highest));
    }

    // Makes subsampled chroma from chroma that has a sample for each pixel.
    void reduce(const Field &from, const Field &to, int pixel)
    {
        const int ratio = to.factor;
        if (out_.cosited) {
            const int centre = from.covering(sourcePixel(pixel));
            for (int tap = 1 - ratio; tap < ratio; tap++)
                add(centre + tap, ratio - std::abs(tap));
            return;
        }
        const int lowest = sourcePixel(map_.reversed ? pixel + to.spacing() - to.step : pixel);
        for (int tap = 0; tap < to.factor; tap++)
            add(from.covering(lowest + tap * to.step), 1);
    }

    // `ratio` is the number of input samples for each output sample.
    void scale(double at, double ratio)
    {
        const ScaleMethod method = filter_.methodFor(ratio);
        if (method == ScaleMethod::Nearest || (ratio == 1 && at == std::floor(at))) {
            const double nearest = map_.reversed ? std::ceil(at - 0.5) : std::floor(at + 0.5);
            add(static_cast<int>(nearest), 1.0);
            return;
        }
        if (method == ScaleMethod::Bilinear) {
            interpolate(at);
            return;
        }
        at = std::clamp(at, lowest_ - 0.5, highest_ + 0.5);
        const double width = method == ScaleMethod::FourTap ? 1 : std::max(ratio, 1.0);
        const double reach = radiusOf(method) * width;
        const int last = std::min(static_cast<int>(std::floor(at + reach)), highest_);
        for (int tap = std::max(static_cast<int>(std::ceil(at - reach)), lowest_); tap <= last;
             tap++)
            add(tap, weightAt(method, std::abs(tap - at) / width));
    }

    const AxisMap map_;
    const Sampling in_;
    const Sampling out_;
    const Filter filter_;
    // These count the samples of one field.
    int lowest_ = 0;
    int highest_ = 0;
    int first_ = 0;
    std::vector<double> weights_;
};

// Appends the weights in fixed point, without the zeros at their ends. Rounding the running sum
// keeps the total exact, so a flat colour stays flat.
TapTable::Entry quantise(int first, int step, const std::vector<double> &weights,
                         std::vector<int16_t> &out)
{
    RunningSum sum(kWholeWeight / std::accumulate(weights.begin(), weights.end(), 0.0));
    TapTable::Entry entry{first, 0};
    for (const double weight : weights) {
        const int16_t rounded = sum.add(weight);
        if (rounded == 0 && entry.count == 0) {
            entry.first += step;
            continue;
        }
        out.push_back(rounded);
        entry.count++;
    }
    for (; out.back() == 0; entry.count--)
        out.pop_back();
    return entry;
}

} // namespace

bool TapTable::copies(int repeats) const
{
    for (int index = 0; index < size(); index++) {
        if (entries[index].first != begin + index / repeats)
            return false;
    }
    return maxCount == 1;
}

TapTable TapTable::mirrored(int extent) const
{
    TapTable result = *this;
    result.begin = extent - end;
    result.end = extent - begin;
    auto own = result.weights.begin();
    for (Entry &entry : result.entries) {
        entry.first = extent - 1 - entry.first - (entry.count - 1) * step;
        std::reverse(own, own + entry.count);
        own += maxCount;
    }
    return result;
}

TapTable TapTable::part(int first, int count) &&
{
    if (count == size())
        return std::move(*this);
    TapTable result{step,
                    maxCount,
                    end,
                    begin,
                    {entries.begin() + first, entries.begin() + first + count},
                    {weightsOf(first), weightsOf(first) + ptrdiff_t{count} * maxCount}};
    for (const Entry &entry : result.entries) {
        result.begin = std::min(result.begin, entry.first);
        result.end = std::max(result.end, entry.first + (entry.count - 1) * step + 1);
    }
    return result;
}

TapTable TapTable::withoutSteps() &&
{
    if (step == 1)
        return std::move(*this);
    const int spread = (maxCount - 1) * step + 1;
    std::vector<int16_t> padded(entries.size() * spread);
    for (int index = 0; index < size(); index++) {
        for (int tap = 0; tap < maxCount; tap++)
            padded[size_t{1} * index * spread + size_t{1} * tap * step] = weightsOf(index)[tap];
        entries[index].count = (entries[index].count - 1) * step + 1;
    }
    return {1, spread, begin, end, std::move(entries), std::move(padded)};
}

std::pair<int, int> outputSpan(const AxisMap &map, const Sampling &out)
{
    const auto sampleOf = [&](int pixel) {
        const Field field(out, map.interlaced, pixel);
        return field.stored(field.covering(pixel));
    };
    // Either field may reach further.
    const int last = map.begin + map.length - 1;
    return {std::min(sampleOf(map.begin), sampleOf(std::min(map.begin + 1, last))),
            std::max(sampleOf(last), sampleOf(std::max(last - 1, map.begin))) + 1};
}

TapTable makeTaps(const AxisMap &map, const Sampling &in, const Sampling &out, const Filter &filter)
{
    const std::optional<TapRamp> ramp = makeRamp(map, in, out, filter);
    return ramp ? ramp->table() : designTaps(map, in, out, filter);
}

TapTable designTaps(const AxisMap &map, const Sampling &in, const Sampling &out,
                    const Filter &filter)
{
    TapTable table;
    table.step = map.interlaced || map.field ? 2 : 1;
    const auto [begin, end] = outputSpan(map, out);
    TapDesigner designer(map, in, out, filter);
    std::vector<int16_t> weights;
    table.begin = in.count;
    for (int output = begin; output < end; output++) {
        const int first = designer.design(output);
        const TapTable::Entry entry = quantise(first, table.step, designer.weights(), weights);
        table.entries.push_back(entry);
        table.maxCount = std::max(table.maxCount, entry.count);
        table.begin = std::min(table.begin, entry.first);
        table.end = std::max(table.end, entry.first + (entry.count - 1) * table.step + 1);
    }

    table.weights.resize(table.entries.size() * table.maxCount);
    auto from = weights.begin();
    auto to = table.weights.begin();
    for (const TapTable::Entry &entry : table.entries) {
        std::copy_n(from, entry.count, to);
        from += entry.count;
        to += table.maxCount;
    }
    return table;
}

} // namespace clvideo::chain
