// SPDX-License-Identifier: LGPL-2.1-or-later
// OpenCL does not survive fork(): the child has the driver's memory and locks, but not its threads.
#pragma once

#include <unistd.h>

#include <atomic>

namespace clvideo::opencl {

constexpr const char *kForkedText =
    "This process was forked from one that had started OpenCL, which does not survive a fork. Fork "
    "before the first pipeline plays, or start a new program";

// This is the first process that looked for a device, or 0. A forked child inherits it.
inline std::atomic<pid_t> driverProcess{0};

inline void noteDriverUse()
{
    pid_t none = 0;
    driverProcess.compare_exchange_strong(none, getpid());
}

inline bool forkedAfterDriverUse()
{
    const pid_t process = driverProcess;
    return process != 0 && process != getpid();
}

} // namespace clvideo::opencl
