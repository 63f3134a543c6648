// SPDX-License-Identifier: LGPL-2.1-or-later
// Tries the drivers in a helper process before this process makes its first OpenCL call. A driver
// that crashes, exits or hangs there never gets the chance to do so in the application.
#pragma once

#include "base/cancel.h"
#include "opencl/error.h"
#include "opencl/job_executor.h"

namespace clvideo::opencl {

// The driver has crashed, exited, hung or failed in the helper.
class ProbeFailure : public DeviceError {
public:
    using DeviceError::DeviceError;
};

struct ProbeRequest {
    enum class Purpose {
        Listing, // No device is tested.
        Auto,    // A device that backend=auto does not use is not tested.
        Use,
    };

    std::string selector; // See opencl/device_selector.h.
    std::string cacheDirectory;
    Purpose purpose;
    // This raises the helper's own time limits if it is longer, and 0 removes them.
    Timeout timeout;
};

// Waits for the helper's verdict on the selected device. Verdicts last as long as the process, so
// the helper runs again only for a device that it has not tested. Cancelling ends only the wait.
//
// The result is false if OpenCL may be called: the device has passed, or the helper is missing or
// forbidden. Throws ProbeFailure. Throws DeviceError if no device matches the selector, or if this
// process lacks the resources to start the helper, in which case a later call tries again.
Unavailable probeDriver(const ProbeRequest &request, const CancelCheck &cancelled);

} // namespace clvideo::opencl
