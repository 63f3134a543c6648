// SPDX-License-Identifier: LGPL-2.1-or-later
// Reads libcamera's tuning files: its YAML, which clvideo-doctor also writes, and Raspberry Pi's
// JSON. docs/tuning.md lists the keys that are used.
#pragma once

#include "tuning/tuning.h"

#include <string>

namespace clvideo::tuning {

// In libcamera's YAML, a shading table has this many nodes along each axis, and this stands for a
// gain of 1.
constexpr int kYamlShadingNodes = 17;
constexpr double kYamlUnitGain = 1024;
inline constexpr std::array kYamlChannelKeys = {"r", "gr", "gb", "b"};

// Throws std::runtime_error with the cause.
Tuning parseTuning(std::string_view text);

// The file's name may tell the sensor, and so its black level. Throws std::runtime_error with a
// message that names the file and the cause.
Tuning loadTuning(const std::string &path);

} // namespace clvideo::tuning
