// SPDX-License-Identifier: LGPL-2.1-or-later
#include "tuning/sensors.h"

#include <glib.h>

#include <algorithm>

namespace clvideo::tuning {
namespace {

constexpr Sensor kSensors[] = {
    {"ar0144", 2688}, {"gc05a2", 4096}, {"gc08a3", 4096},  {"imx214", 4096}, {"imx219", 4096},
    {"imx258", 4096}, {"imx283", 3200}, {"imx290", 3840},  {"imx327", 3840}, {"imx335", 3200},
    {"imx462", 3840}, {"imx708", 4096}, {"ov01a10", 4096}, {"ov2740", 4096}, {"ov4689", 1024},
    {"ov5640", 1024}, {"ov5675", 4096}, {"vd55g1", 4096},  {"vd56g3", 4096},
};

} // namespace

const Sensor *sensorNamedIn(const std::string &fileName)
{
    std::string words = " " + fileName + " ";
    std::transform(words.begin(), words.end(), words.begin(),
                   [](char each) { return g_ascii_isalnum(each) ? g_ascii_tolower(each) : ' '; });
    for (const Sensor &sensor : kSensors) {
        if (words.find(std::string(" ") + sensor.model + " ") != std::string::npos)
            return &sensor;
    }
    return nullptr;
}

} // namespace clvideo::tuning
