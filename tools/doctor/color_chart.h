// SPDX-License-Identifier: LGPL-2.1-or-later
// Finds a sensor's white balance and colour matrix from a frame of a 24-patch ColorChecker.
#pragma once

#include "debayer/shading.h"
#include "raw_frame.h"

namespace clvideo::doctor {

struct Point {
    double x;
    double y;
};

// The centres of the corner patches, clockwise from dark skin.
using ChartCorners = std::array<Point, 4>;

struct ColorCalibration {
    double redGain;
    double blueGain;
    chain::ColorMatrix matrix;
    // This gain on all colours gives the chart its true lightness. It is no property of the sensor.
    double exposure;
    // These are the mean CIEDE2000 with white balance alone, and with the matrix too.
    double errorBefore;
    double errorAfter;
};

// `shading` may be null. Throws std::runtime_error if the frame or the corners will not do.
ColorCalibration calibrateColor(const RawFrame &chart, const ChartCorners &corners,
                                SensorLevels levels, const debayer::ShadingTable *shading);

} // namespace clvideo::doctor
