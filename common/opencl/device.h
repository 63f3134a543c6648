// SPDX-License-Identifier: LGPL-2.1-or-later
// Asking the drivers for their devices.
#pragma once

#include "base/cancel.h"
#include "opencl/device_selector.h"
#include "opencl/import_calls.h"

namespace clvideo::opencl {

struct Device : Traits {
    cl::Device handle;
    std::string identity; // This text changes with the device or its driver.
    const Profile *profile = nullptr;
    MemoryStrategy memory = MemoryStrategy::Shared;
    uint64_t maxAllocation = 0; // The largest buffer has this many bytes.
    ImportCalls imports;
    int ptxGeneration = 0; // This is NVIDIA's major compute capability, for inline assembly.
    // The small GPUs' kernels must be short, and their arguments have at most 256 bytes.
    bool shortKernels = false;
    // The driver runs a compiler also for a program's binary, as it loads or first launches it.
    bool compilesBinaries = true;
    // Some drivers finish compiling a kernel in its first launch, which may take this long.
    std::chrono::milliseconds firstLaunchAllowance{0};
};

// The functions below throw DeviceError.

// Starts every driver in this process, which may take long. The list is empty if it is cancelled.
std::vector<Device> listDevices(const CancelCheck &cancelled = neverCancelled);

// Says how to show GPUs that a driver may be hiding. The text is empty if there is no such driver.
std::string adviceOnHiddenGpus();

// See opencl/device_selector.h for the selectors.
const Device &selectDevice(const std::vector<Device> &devices, const std::string &selector,
                           const std::string &advice = "");

// Applies a value of GST_CLVIDEO_MEMORY.
Device withMemory(Device device, const std::string &strategy);

// Lists the devices and selects one, with no probe first. Elements use a LazyContext instead.
Device findDevice(const DeviceSelector &choice);

// Returns the context's device of this handle, or its first device if the handle is null.
Device deviceOf(cl_context context, cl_device_id handle);

} // namespace clvideo::opencl
