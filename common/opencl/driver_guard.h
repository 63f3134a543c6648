// SPDX-License-Identifier: LGPL-2.1-or-later
// Protects the application from what a driver does to the whole process as it starts or compiles
// there. No guard lives while the helper compiles.
#pragma once

#include "base/fork_guard.h"
#include "opencl/device.h"

#include <atomic>
#include <optional>
#include <set>
#include <string>
#include <thread>

namespace clvideo::opencl {

// While one of these lives, a thread does two things every millisecond. It undoes the signal
// handlers that the driver has installed, and it keeps our exit handler ahead of the driver's.
//
// A handler is the driver's if it lies in one of the driver's libraries, or is libc's exit(), which
// TI's driver installs. Any other change is the application's, and stays.
class DriverGuard {
public:
    DriverGuard();
    DriverGuard(const DriverGuard &) = delete;
    DriverGuard &operator=(const DriverGuard &) = delete;
    ~DriverGuard();

    // Returns a guard only if this device's driver compiles as it loads or first launches a binary.
    static std::optional<DriverGuard> forBinaries(const Device &device)
    {
        return device.compilesBinaries ? std::optional<DriverGuard>(std::in_place) : std::nullopt;
    }

    // Names libraries that the driver loads, as the probe has found them. Until this is called, any
    // library that appears while a guard lives counts as the driver's.
    static void addDriverLibraries(const std::set<std::string> &paths);

private:
    const std::shared_lock<std::shared_timed_mutex> noFork_ = delayFork();
    std::atomic<bool> stopping_{false};
    std::thread watcher_;
};

} // namespace clvideo::opencl
