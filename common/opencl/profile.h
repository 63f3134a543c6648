// SPDX-License-Identifier: LGPL-2.1-or-later
// Facts about families of devices that OpenCL's queries do not give.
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
    // These are the kernel variants to try, with the one most likely to be fastest first.
    std::vector<DeviceClass> classes;
    // If this is true, a kernel may not get one buffer as two arguments.
    bool distinctArguments = false;
    // A wait polls for this long before it sleeps.
    std::chrono::microseconds pollTime{0};
    // If this is true, the driver has Vivante's flag for wrapping uncached memory.
    bool wrapsUncached = false;
};

// What a driver says about a device.
struct Traits {
    // Returns whether the device is only the host's CPU again, as PoCL's is.
    bool isHostCpu() const;

    std::string name;
    std::string vendor;
    cl_device_type type = 0;
    bool fullProfile = true;
    bool sharesRam = true;
    unsigned computeUnits = 1;
    std::string index{}; // This is "PLATFORM:DEVICE", counted from 0.
};

const Profile &profileFor(const Traits &device);

} // namespace clvideo::opencl
