// SPDX-License-Identifier: LGPL-2.1-or-later
// What we know of families of devices, which OpenCL does not tell.
#pragma once

#include "opencl/cl.h"
#include "opencl/shape.h"

#include <chrono>
#include <string>
#include <vector>

namespace clvideo::opencl {

enum class MemoryStrategy {
    Shared,      // The device works on the host's memory.
    DriverOwned, // The host works on the driver's memory, while it has it mapped.
    Discrete,    // Frames travel to the device's own memory.
};

struct Profile {
    const char *name;
    MemoryStrategy memory;
    std::vector<DeviceClass> classes; // Those worth trying, the likeliest first.
    bool distinctArguments = false;   // Whether no two of a kernel's may be one buffer.
    // How long a wait polls before it sleeps.
    std::chrono::microseconds pollTime{0};
    bool wrapsUncached = false; // By a flag of Vivante's.
};

// What a driver says of a device.
struct Traits {
    std::string name;
    std::string vendor;
    cl_device_type type = 0;
    bool fullProfile = true;
    bool sharesRam = true;
    unsigned computeUnits = 1;
};

const Profile &profileFor(const Traits &device);

} // namespace clvideo::opencl
