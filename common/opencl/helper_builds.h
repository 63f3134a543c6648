// SPDX-License-Identifier: LGPL-2.1-or-later
// Builds programs in the helper process, where a compiler that crashes, exits or hangs does no
// harm.
#pragma once

#include "base/cancel.h"
#include "opencl/probe_run.h"

namespace clvideo::opencl {

struct Recipe {
    const char *source; // It must have static storage.
    std::string options;
    std::string key; // This is a digest of the source, the options and the device.
};

struct HelperBuild {
    Recipe recipe;
    std::string deviceName;
    std::string deviceIdentity;
    std::string cacheDirectory;
    Timeout timeout; // See ProbeRun::setTimeout().
    std::chrono::seconds limit = ProbeRun::kBuildLimit;
};

// Returns the program's binary, which the helper has loaded once, and puts it into the cache.
// Cancelling ends only the wait, and exit() does not wait either.
//
// The result is empty if it is cancelled, or if the caller must build the program itself: there is
// no helper, it cannot open the device, or the driver has no binaries. Throws DeviceError. A
// program that has ended the helper is noted in the cache, and fails at once from then on.
std::string buildInHelper(const HelperBuild &build, const CancelCheck &cancelled);

} // namespace clvideo::opencl
