// SPDX-License-Identifier: LGPL-2.1-or-later
// Finding a device, and telling what kind it is.
#pragma once

#include "base/cancel.h"
#include "opencl/import_calls.h"
#include "opencl/profile.h"

namespace clvideo::opencl {

struct Device : Traits {
    cl::Device handle;
    std::string index;    // "PLATFORM:DEVICE"
    std::string identity; // Changes with the device or its driver.
    const Profile *profile = nullptr;
    MemoryStrategy memory = MemoryStrategy::Shared;
    uint64_t maxAllocation = 0;
    ImportCalls imports;
    int ptxGeneration = 0; // NVIDIA's major compute capability, for inline assembly.
    // For a driver that finishes compiling a kernel in its first launch.
    std::chrono::milliseconds firstLaunchAllowance{0};
};

// The device that `selector` names: "gpu", "accelerator", "cpu", "PLATFORM:DEVICE" or part of a
// name. Empty means the first GPU, accelerator or CPU. Throws DeviceError.
const Device &selectDevice(const std::vector<Device> &devices, const std::string &selector);

// A selector, with GST_CLVIDEO_DEVICE and GST_CLVIDEO_MEMORY as they are now.
struct DeviceSelector {
    explicit DeviceSelector(const std::string &named);

    std::string selector;
    std::string memory;
};

// This machine's. It starts their drivers, which may take long.
std::vector<Device> listDevices(const CancelCheck &checkpoint = [] {});

// The context's device of this handle, or with none its first. Throws DeviceError.
Device deviceOf(cl_context context, cl_device_id handle);

// selectDevice() among listDevices().
Device findDevice(
    const DeviceSelector &wish, const CancelCheck &checkpoint = [] {});

} // namespace clvideo::opencl
