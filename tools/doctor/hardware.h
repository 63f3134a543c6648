// SPDX-License-Identifier: LGPL-2.1-or-later
// What the doctor asks of OpenCL itself. All throw opencl::DeviceError.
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

// Of the device that the selector names, or with none of each.
std::vector<std::vector<Fact>> describeDevices(const std::string &selector);

struct Hardware {
    std::string name;
    double launchMs;
    double bytesPerSecond;
};

Hardware measureHardware(const std::string &selector);

// Builds the operation's kernels in each of the device's shapes, and compares them with the CPU.
// Calls result(shape, failure), which is empty for a pass.
void checkShapes(const std::string &selector, const Operation &operation,
                 const std::function<void(const std::string &, const std::string &)> &result);

// Puts the kernel that the driver probe runs into the cache.
void warmProbe(const DeviceConfig &config);

// A folder that holds nothing, and that nobody can write to.
constexpr const char *kNoCache = "/dev/null";

} // namespace clvideo::doctor
