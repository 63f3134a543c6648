// SPDX-License-Identifier: LGPL-2.1-or-later
#include "device-sim/driver.h"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <thread>

namespace clvideo::test {

Driver &driver()
{
    // The instance is never destroyed, because background work may still call it during exit.
    static Driver &instance = *new Driver();
    return instance;
}

namespace {

// The layer does not intercept this call, so the reference makes the linker keep the ICD loader.
[[gnu::used]] const auto kLoaders = &clFlush;

const Identity *defaultIdentity()
{
    static const Identity *const chosen = identityNamed(std::getenv("CLVIDEO_SIM"));
    return chosen;
}

double defaultSlowdown()
{
    const char *text = std::getenv("CLVIDEO_SIM_SLOWDOWN");
    return text ? std::strtod(text, nullptr) : 1;
}

} // namespace

Driver::Driver() : identity(defaultIdentity()), slowdown(defaultSlowdown())
{
    wrongWhen = std::getenv("CLVIDEO_SIM_WRONG");
    strict = std::getenv("CLVIDEO_SIM_STRICT") != nullptr;
}

void Driver::resetCounts()
{
    for (std::atomic<int> *count :
         {&platformQueries, &builds, &binaries, &unknownBinaries, &buffers, &launches, &writes,
          &reads, &imports, &profiledQueues, &profileQueries})
        *count = 0;
    bytesToDevice = bytesToHost = 0;
    compiledBefore_ += compiled();
    const std::lock_guard lock(mutex_);
    launchesOf_.clear();
}

int Driver::compiled() const
{
    const char *path = std::getenv("CLVIDEO_SIM_BUILD_LOG");
    std::ifstream log(path ? path : "");
    return static_cast<int>(std::count(std::istreambuf_iterator<char>(log), {}, '\n')) -
           compiledBefore_;
}

int Driver::launchesOf(const std::string &kernel)
{
    const std::lock_guard lock(mutex_);
    return launchesOf_[kernel];
}

void Driver::countLaunch(const std::string &kernel)
{
    launches++;
    const std::lock_guard lock(mutex_);
    launchesOf_[kernel]++;
}

void Driver::reset()
{
    resetCounts();
    identity = defaultIdentity();
    hidePlatforms = lost = false;
    maxAllocation = maxWorkGroup = memoryCap = 0;
    driverRelease = buildMs = launchMs = transferMs = 0;
    wrongWhen = slowWhen = nullptr;
    eventClock = EventClock::True;
    for (std::atomic<Fault> *fault :
         {&onStart, &onBuild, &onAllocate, &onImport, &onLaunch, &onRead})
        release(*fault);
}

void Driver::release(std::atomic<Fault> &fault)
{
    const std::lock_guard lock(mutex_);
    fault = Fault::None;
    released_.notify_all();
}

bool Driver::awaitIdle() const
{
    // A thread that has only just started holds no reference yet, so the count must stay at zero.
    constexpr int kQuietSteps = 5;
    constexpr int kMostSteps = 60'000;
    for (int step = 0, quiet = 0; step < kMostSteps; step++) {
        quiet = references == 0 ? quiet + 1 : 0;
        if (quiet == kQuietSteps)
            return true;
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    return false;
}

bool Driver::admit(const std::atomic<Fault> &fault)
{
    if (fault == Fault::Hang) {
        std::unique_lock lock(mutex_);
        hung_++;
        released_.wait(lock, [&] { return fault != Fault::Hang; });
        hung_--;
    }
    return fault != Fault::Fail && !lost;
}

} // namespace clvideo::test
