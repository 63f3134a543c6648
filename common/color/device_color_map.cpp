// SPDX-License-Identifier: LGPL-2.1-or-later
#include "color/device_color_map.h"

#include <cstring>

namespace clvideo::chain {
namespace {

// A matrix takes the extremes of Y, U and V less than 1.5 ranges beyond a signal's own.
constexpr int kLowestSignal = -24576;
constexpr int kSignals = 65536;
// A level and its gains stay within 16 stops above the output's brightest light.
constexpr int kIndices = 48 << kStopBits;
// The lowest knee is less than 4 stops below that light.
constexpr int kDrops = 20 << kStopBits;

} // namespace

void defineColorMap(opencl::BuildOptions &options, const std::optional<ColorMap> &map)
{
    options.define("MAPS", map.has_value());
    if (!map)
        return;
    options.define("MAP_FROM_RGB", map->fromRgb)
        .define("MAP_IS_DEEP", map->deep)
        .define("MAP_HAS_GAMMA", map->systemGamma != 0)
        .define("MAP_HAS_TONES", map->mapsTones);
}

cl_mem DeviceColorMap::update(opencl::Queue &queue, const ColorMap &map, double peak)
{
    if (peak_ == peak)
        return buffer_.handle();
    const ToneMap tones = map.toneMapFor(peak);
    // The rounded curve may start a little before its knee.
    const int knee = std::min(tones.limitAt(tones.span), tones.peakLevel - tones.span);
    const auto &[red, green, blue] = map.gamut;
    const std::array<cl_int, 32> numbers = {
        map.gains[0],  map.gains[1],    map.gains[2],     map.gains[3],     map.gains[4], map.bias,
        map.brightest, map.systemGamma, red[0],           red[1],           green[0],     green[1],
        blue[0],       blue[1],         map.luminance[0], map.luminance[1], knee};

    const auto append = [&](int first, int count, const auto &curve) {
        for (int index = first; index < first + count; index++)
            tables_.push_back(static_cast<cl_ushort>(curve(index)));
    };
    if (drops_ == 0) {
        tables_.resize(sizeof numbers / sizeof(cl_ushort));
        append(0, 1 << kStopBits, [](int part) { return ColorMap::levelOf(part) - part; });
        append(kLowestSignal, kSignals, [&](int signal) {
            return map.root(2 * std::clamp(signal, 0, ColorMap::kMaxSignal));
        });
        append(0, kIndices, [&](int index) { return map.signal(std::min(index, INT16_MAX)); });
        drops_ = tables_.size();
    }
    tables_.resize(drops_);
    append(knee, kDrops, tones);
    std::memcpy(tables_.data(), numbers.data(), sizeof numbers);

    peak_.reset(); // The upload may throw.
    buffer_.upload(queue, tables_);
    peak_ = peak;
    return buffer_.handle();
}

} // namespace clvideo::chain
