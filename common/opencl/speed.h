// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "opencl/context.h"

namespace clvideo::opencl {

// Two limits of a device, which no kernel can beat.
struct Speed {
    double launchMs;       // An empty launch takes this long, until the caller continues.
    double bytesPerSecond; // A kernel that only copies reads and writes this much in all.
};

// This compiles, and then takes up to a few seconds. Throws DeviceError.
Speed measureSpeed(Context &context);

} // namespace clvideo::opencl
