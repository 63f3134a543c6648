// SPDX-License-Identifier: LGPL-2.1-or-later
// A sensor's calibration, whichever kind of file it came from. Temperatures are in kelvin.
#pragma once

#include "color/adjustments.h"

#include <string>

namespace clvideo::tuning {

// Without a measurement, the light is taken to be daylight.
constexpr double kDefaultTemperature = 5000;

// Shading gains are applied up to this.
constexpr double kMaxShadingGain = 8;

// How strongly the sensor sees red and blue in a grey surface, relative to green.
struct WhitePoint {
    double red = 1;
    double blue = 1;
};

// Values that were calibrated under several lights, in order of rising temperature.
template <typename Value>
using ByTemperature = std::vector<std::pair<double, Value>>;

// The two neighbours of a position in a rising list, and the weight of the second one. Beyond the
// ends of the list, the nearest entry has all the weight.
struct Interval {
    Interval(const std::vector<double> &positions, double position);
    template <typename Value>
    Interval(const ByTemperature<Value> &values, double temperature)
        : Interval(temperaturesOf(values), temperature)
    {
    }

    double mix(double atFirst, double atSecond) const
    {
        return atFirst + weight * (atSecond - atFirst);
    }

    size_t first = 0;
    size_t second = 0;
    double weight = 0;

private:
    template <typename Value>
    static std::vector<double> temperaturesOf(const ByTemperature<Value> &values)
    {
        std::vector<double> temperatures(values.size());
        for (size_t index = 0; index < values.size(); index++)
            temperatures[index] = values[index].first;
        return temperatures;
    }
};

// A list of numbers for each sample of a cell: red, the green in red's rows, the other green, blue.
using ChannelTables = std::array<std::vector<double>, 4>;

// A rectangle, in parts of the sensor's width and height.
struct View {
    double x = 0;
    double y = 0;
    double width = 1;
    double height = 1;
};

struct Shading {
    // These are the positions of the grid's nodes, as rising parts of the sensor's width and
    // height.
    std::vector<double> columns;
    std::vector<double> rows;
    // A table has the gain of each node, row by row.
    ByTemperature<ChannelTables> sets;
    // If this is true, a table instead has the centre's x and y, and then the coefficients of a
    // polynomial in the squared distance from it, as DNG's FixVignetteRadial has.
    bool radial = false;

    // Returns the gain of each node, with the grid laid over `view`, as libcamera does for a
    // cropped mode. The sensor's width is `aspect` times its height.
    ChannelTables gainsAt(double temperature, double aspect, const View &view = {}) const;
};

struct ColorCorrection {
    chain::ColorMatrix matrix{};
    chain::ColorOffsets offsets{};
};

// Each part is empty if the file does not have it.
struct Tuning {
    // The levels are for 16-bit samples.
    std::optional<double> blackLevel;
    std::optional<double> whiteLevel;
    int bitsInWord = 16; // The sensor fills this many low bits of a 16-bit format.
    Shading shading;
    ByTemperature<WhitePoint> whitePoints;
    ByTemperature<ColorCorrection> corrections;
    // The first curve is for 8-bit output, and the second is exact.
    std::vector<chain::GammaCurve> gamma;

    std::string path;
    // If the black level is not the file's own, this says whose it is.
    std::string blackLevelSource;
    // These name the parts that are not applied. The first kind would have changed the colours.
    std::vector<std::string> unusable;
    std::vector<std::string> unneeded;

    // These two need their parts.
    WhitePoint whitePointAt(double temperature) const;
    ColorCorrection correctionAt(double temperature) const;

    // Returns the temperature of the light that is most like this one.
    double temperatureOf(WhitePoint light) const;
    // Returns the nearest white point that real light can have, which is near the curve through
    // the calibrated ones. So a scene of mostly one colour misleads white balance less.
    WhitePoint nearestPlausible(WhitePoint light) const;
};

} // namespace clvideo::tuning
