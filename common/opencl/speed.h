// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "opencl/context.h"

namespace clvideo::opencl {

// The two limits of a device that no kernel gets past.
struct Speed {
    double launchMs;       // From a launch that does nothing until the caller goes on.
    double bytesPerSecond; // Read and written, by a kernel that only copies.
};

// Compiles, and then takes up to a few seconds. Throws DeviceError.
Speed measureSpeed(Context &context);

} // namespace clvideo::opencl
