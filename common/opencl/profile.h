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
    // A kernel may have only 512 instructions.
    bool shortKernels = false;
    // A kernel may not get one buffer as two arguments.
    bool distinctArguments = false;
    // A program's binary is machine code, so loading it runs no compiler.
    bool machineCode = false;
    // The driver has Vivante's flag for wrapping uncached memory.
    bool wrapsUncached = false;
    // Transfers are faster from memory that the driver has allocated.
    bool pinsMemory = true;
    // A wait polls for this long before it sleeps.
    std::chrono::microseconds pollTime{0};
};

// This is the name of Mesa's platform.
constexpr const char *kRusticl = "rusticl";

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
    std::string platform{};
    std::string index{}; // This is "PLATFORM:DEVICE", counted from 0.
};

const Profile &profileFor(const Traits &device);

} // namespace clvideo::opencl
