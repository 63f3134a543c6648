// SPDX-License-Identifier: LGPL-2.1-or-later
// Tries the drivers in a helper process before this process makes its first OpenCL call. A driver
// that crashes, exits or hangs there never gets the chance to do so in the application.
#pragma once

#include "base/cancel.h"
#include "opencl/error.h"
#include "opencl/job_executor.h"

namespace clvideo::opencl {

struct ProbeRequest {
    std::string selector; // See opencl/device_selector.h.
    std::string cacheDirectory;
    bool forAuto; // If this is true, a device that backend=auto does not use is not tested.
    // This raises the helper's own time limits if it is longer, and 0 removes them.
    Timeout timeout;
};

// Waits for the helper's verdict on the selected device. Verdicts last as long as the process, so
// the helper runs again only for a device that it has not tested. Cancelling ends only the wait.
//
// The result is false if OpenCL may be called: the device has passed, or the helper cannot be
// started. Throws DeviceError if the driver has failed, or if no device matches the selector.
Unavailable probeDriver(const ProbeRequest &request, const CancelCheck &cancelled);

} // namespace clvideo::opencl
