// SPDX-License-Identifier: LGPL-2.1-or-later
// Finding a device, and telling what kind it is.
#pragma once

#include "opencl/cl.h"

#include <chrono>
#include <string>
#include <vector>

namespace clvideo::opencl {

// Decides the shape of a kernel. The arithmetic is the same for all.
enum class DeviceClass {
    SmallGpu, // Short kernels and few registers: Vivante, Mali.
    LargeGpu, // Many work-items, with wide accesses side by side.
    RowLoop,  // A few cores that each loop over rows: CPUs and DSPs.
};

enum class MemoryStrategy {
    Shared,   // The device works on the host's memory.
    Discrete, // Frames travel to the device's own memory.
};

struct Device {
    cl::Device handle;
    std::string index; // "PLATFORM:DEVICE"
    std::string name;
    cl_device_type type = 0;
    DeviceClass deviceClass = DeviceClass::RowLoop;
    MemoryStrategy memory = MemoryStrategy::Shared;
    uint64_t maxAllocation = 0;
    unsigned computeUnits = 1;
    bool hasPtxDot = false; // NVIDIA's dp4a instruction, through inline assembly.
    // For a driver that finishes compiling a kernel in its first launch.
    std::chrono::milliseconds firstLaunchAllowance{0};
    // How long a wait polls before it sleeps.
    std::chrono::microseconds pollTime{0};
};

// The device that `selector` names: "gpu", "accelerator", "cpu", "PLATFORM:DEVICE" or part of a
// name. Empty means the first GPU, accelerator or CPU. Throws DeviceError.
const Device &selectDevice(const std::vector<Device> &devices, const std::string &selector);

// selectDevice() among this machine's devices, under GST_CLVIDEO_DEVICE and GST_CLVIDEO_MEMORY.
Device findDevice(const std::string &selector);

} // namespace clvideo::opencl
