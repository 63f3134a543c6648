// SPDX-License-Identifier: LGPL-2.1-or-later
#include "opencl/driver_guard.h"

#include "base/exit_guard.h"
#include "base/libraries.h"
#include "base/log.h"
#include "base/process.h"
#include "opencl/cl.h"
#include "opencl/ti_start_up.h"

#include <array>
#include <csignal>
#include <cstdlib>
#include <mutex>

namespace clvideo::opencl {
namespace {

constexpr std::chrono::milliseconds kWatchInterval(1);

// All guards share this, so that none mistakes a driver's handler for the application's.
class SignalHandlers {
public:
    void addDriverLibraries(const std::set<std::string> &paths)
    {
        const std::lock_guard lock(mutex_);
        driverLibraries_.insert(paths.begin(), paths.end());
        probed_ = true;
    }

    void beginWatching()
    {
        const std::lock_guard lock(mutex_);
        if (watchers_++ > 0)
            return;
        if (!probed_)
            librariesBefore_ = loadedLibraries();
        for (int number = 1; number < NSIG; number++)
            sigaction(number, nullptr, &applications_[number]);
    }

    void endWatching()
    {
        const std::lock_guard lock(mutex_);
        if (--watchers_ > 0 || probed_)
            return;
        for (const std::string &path : loadedLibraries()) {
            if (librariesBefore_.count(path) == 0)
                driverLibraries_.insert(path);
        }
    }

    void undoDriversChanges()
    {
        const std::lock_guard lock(mutex_);
        for (int number = 1; number < NSIG; number++) {
            struct sigaction now {};
            if (sigaction(number, nullptr, &now) != 0)
                continue;
            if (now.sa_handler != applications_[number].sa_handler && isDrivers(now)) {
                CLVIDEO_LOG(Backend, "undoing the driver's handler of signal %d", number);
                sigaction(number, &applications_[number], nullptr);
            } else {
                applications_[number] = now;
            }
        }
    }

private:
    bool isDrivers(const struct sigaction &action) const
    {
        if (action.sa_handler == &std::exit)
            return true;
        const std::string path = libraryAt(reinterpret_cast<const void *>(action.sa_handler));
        if (path.empty())
            return false;
        // On boards, libOpenCL.so is often the driver itself, and was loaded along with us.
        return driverLibraries_.count(path) != 0 ||
               (!probed_ && librariesBefore_.count(path) == 0) || path == tiLibrary() ||
               path == libraryAt(reinterpret_cast<const void *>(&clGetPlatformIDs));
    }

    std::mutex mutex_;
    int watchers_ = 0;
    std::array<struct sigaction, NSIG> applications_{};
    bool probed_ = false;
    std::set<std::string> driverLibraries_;
    std::set<std::string> librariesBefore_;
};

// If memory runs out, the guard protects less. It must not end the process.
template <typename Step>
void attempt(const Step &step) noexcept
try {
    step();
} catch (const std::bad_alloc &) {
    return;
}

} // namespace

DriverGuard::DriverGuard()
{
    guardExitHandlersSoFar(false);
    auto &handlers = processWide<SignalHandlers>();
    handlers.beginWatching();
    watcher_ = startThread("guard", [this, &handlers] {
        while (!stopping_) {
            std::this_thread::sleep_for(kWatchInterval);
            guardExitHandlersSoFar(true);
            attempt([&] { handlers.undoDriversChanges(); });
        }
    });
}

DriverGuard::~DriverGuard()
{
    guardExitHandlersSoFar(false);
    stopping_ = true;
    watcher_.join();
    auto &handlers = processWide<SignalHandlers>();
    attempt([&] { handlers.undoDriversChanges(); });
    attempt([&] { handlers.endWatching(); });
}

void DriverGuard::addDriverLibraries(const std::set<std::string> &paths)
{
    processWide<SignalHandlers>().addDriverLibraries(paths);
}

} // namespace clvideo::opencl
