// SPDX-License-Identifier: LGPL-2.1-or-later
// These functions use OpenCL directly, without an element. All may throw opencl::DeviceError.
#pragma once

#include "output.h"
#include "schedule/device_config.h"
#include "schedule/operation.h"

namespace clvideo::doctor {

struct Fact {
    const char *key;
    const char *label;
    Json value;
    std::string text;
};

// Describes the device that `selector` names, or every device if `selector` is empty.
std::vector<std::vector<Fact>> describeDevices(const std::string &selector);

struct Hardware {
    std::string name;
    double launchMs;
    double bytesPerSecond;
};

Hardware measureHardware(const std::string &selector);

// Builds each kernel variant of the operation for the device, and compares its output with the
// CPU's. Calls result(variant, failure) for each. `failure` is empty if the variant passed.
void checkShapes(const std::string &selector, const Operation &operation,
                 const std::function<void(const std::string &, const std::string &)> &result);

// Puts the kernel that the driver probe runs into the cache.
void warmProbe(const DeviceConfig &config);

// This path disables the cache, because nobody can read or create a file under it.
constexpr const char *kNoCache = "/dev/null";

} // namespace clvideo::doctor
