// SPDX-License-Identifier: LGPL-2.1-or-later
// The black levels that libcamera has in its code, and so leaves out of its tuning files.
#pragma once

#include <string>

namespace clvideo::tuning {

struct Sensor {
    const char *model;
    int blackLevel; // This is for 16-bit samples.
};

// Returns the sensor whose model is a word of a name such as "imx219_wide.yaml", or null.
const Sensor *sensorNamedIn(const std::string &fileName);

} // namespace clvideo::tuning
