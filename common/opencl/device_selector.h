// SPDX-License-Identifier: LGPL-2.1-or-later
// Choosing among devices. Nothing here calls OpenCL.
#pragma once

#include "opencl/error.h"
#include "opencl/profile.h"

namespace clvideo::opencl {

// A user's choice of device, with GST_CLVIDEO_DEVICE and GST_CLVIDEO_MEMORY as they are now.
struct DeviceSelector {
    // `named` overrules GST_CLVIDEO_DEVICE, unless it is empty.
    explicit DeviceSelector(const std::string &named);

    std::string selector;
    std::string memory;
};

// In these functions, `advice` is what adviceOnHiddenGpus() has said. It ends their messages.

// Returns the position of the device that `selector` names: "gpu", "accelerator", "cpu",
// "PLATFORM:DEVICE" or part of a name. An empty selector takes the first GPU, accelerator or CPU,
// in that order. Throws NoDevice for an empty list, and DeviceError if nothing matches.
size_t selectDevice(const std::vector<Traits> &devices, const std::string &selector,
                    const std::string &advice = "");

// This is the result for a machine that has no device.
Unavailable noDevice(const std::string &advice = "");

// Says why backend=auto does not use the selected device. The result is false if it may.
Unavailable unavailableToAuto(const Traits &device, const std::string &selector,
                              const std::string &advice = "");

} // namespace clvideo::opencl
