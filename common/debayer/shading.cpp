// SPDX-License-Identifier: LGPL-2.1-or-later
#include "debayer/shading.h"

#include "debayer/split_rows.h"

#include <cmath>

namespace clvideo::debayer {
namespace {

// White balance never quite rests, so a table serves for this much change in a million divided by
// the temperature. The gains of real lenses then differ by less than 0.2%.
constexpr double kMiredTolerance = 2;

// Fills the values of the pixels `parity`, `parity` + 2 and so on, between the nodes of one row.
void interpolateLine(const std::vector<double> &columns, const double *gains, int width, int parity,
                     int16_t *values)
{
    const auto fixed = [&](size_t node) {
        const double gain = std::ldexp(gains[node], ShadingTable::kShift);
        return static_cast<float>(std::clamp<double>(gain, 0, INT16_MAX) + 0.5);
    };
    const auto pairAt = [&](size_t node) { return (columns[node] * width - 0.5 - parity) / 2; };
    const int pairs = divideUp(width, 2);

    int pair = std::clamp(static_cast<int>(std::ceil(pairAt(0))), 0, pairs);
    std::fill_n(values, pair, static_cast<int16_t>(fixed(0)));
    for (size_t node = 1; node < columns.size(); node++) {
        const auto start = static_cast<float>(pairAt(node - 1));
        const float base = fixed(node - 1);
        const float slope =
            (fixed(node) - base) / static_cast<float>(pairAt(node) - pairAt(node - 1));
        const int end = std::min(static_cast<int>(std::ceil(pairAt(node))), pairs);
        for (; pair < end; pair++)
            values[pair] = static_cast<int16_t>(base + slope * (static_cast<float>(pair) - start));
    }
    std::fill(values + pair, values + pairs, static_cast<int16_t>(fixed(columns.size() - 1)));
}

tuning::ChannelTables gainsFor(const tuning::Shading &shading, const ShadingTable::Key &key)
{
    const SensorCrop crop =
        key.sensorCrop.value_or(SensorCrop{{0, 0, key.width, key.height}, key.width, key.height});
    const double width = crop.sensorWidth;
    const double height = crop.sensorHeight;
    return shading.gainsAt(key.temperature, width / height,
                           {crop.area.x / width, crop.area.y / height, crop.area.width / width,
                            crop.area.height / height});
}

} // namespace

ShadingTable::ShadingTable(const tuning::Shading &shading, const Key &key)
    : key_(key), followsTemperature_(shading.sets.size() > 1),
      half_(roundUp(divideUp(key.width, 2), RowAllocator::kMaxLanes)),
      // The last row of nodes is followed by two spare lines, which have a weight of 0.
      lines_(4 * half_ * (shading.rows.size() + 1)), rows_(key.height)
{
    const tuning::ChannelTables gains = gainsFor(shading, key);
    for (size_t node = 0; node < shading.rows.size(); node++) {
        for (int sample = 0; sample < 4; sample++) {
            const int channel = key.pattern ? channelAt(*key.pattern, sample, sample / 2) : 1;
            interpolateLine(shading.columns, &gains[channel][node * shading.columns.size()],
                            key.width, sample % 2, &lines_[(4 * node + sample) * half_]);
        }
    }
    for (int y = 0; y < key.height; y++) {
        const tuning::Interval interval(shading.rows, (y + 0.5) / key.height);
        rows_[y] = static_cast<uint32_t>(2 * interval.first + y % 2) << 16 |
                   static_cast<uint32_t>(interval.weight * INT16_MAX);
    }
}

bool ShadingTable::serves(const Key &key) const
{
    return key.width == key_.width && key.height == key_.height && key.pattern == key_.pattern &&
           key.sensorCrop == key_.sensorCrop &&
           (!followsTemperature_ ||
            std::abs(1e6 / key.temperature - 1e6 / key_.temperature) < kMiredTolerance);
}

} // namespace clvideo::debayer
