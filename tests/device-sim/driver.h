// SPDX-License-Identifier: LGPL-2.1-or-later
// This layer sits between the product and the ICD loader. It records the calls, can make them fail,
// and can make the real device imitate another one. It does not model that device's speed.
#pragma once

#include "device-sim/identity.h"

#include <atomic>
#include <condition_variable>
#include <map>
#include <mutex>
#include <string>

namespace clvideo::test {

enum class Fault { None, Fail, Hang };
// This selects the times that profiling events report.
enum class EventClock { True, Zero, TooSlow, TooFast, Backwards };

class Driver {
public:
    // These counters start at the last reset().
    std::atomic<int> platformQueries{0};
    std::atomic<int> builds{
        0}; // This counts this process's programs, from source or from a binary.
    std::atomic<int> binaries{0};
    std::atomic<int> unknownBinaries{0}; // No simulated driver has produced these.
    std::atomic<int> buffers{0};
    std::atomic<int> launches{0};
    std::atomic<int> writes{0};
    std::atomic<int> reads{0};
    std::atomic<int> imports{0};
    std::atomic<int> profiledQueues{0};
    std::atomic<int> profileQueries{0};
    // These count transfers, and the implicit copies that the simulated device makes.
    std::atomic<uint64_t> bytesToDevice{0};
    std::atomic<uint64_t> bytesToHost{0};

    // This counts the references to OpenCL objects that are held now, and start-ups in progress.
    std::atomic<int> references{0};
    std::atomic<int> mostInstructions{0};
    // This counts violations of the rules for imported memory. It is never reset.
    std::atomic<int> violations{0};

    // Null selects the real device. CLVIDEO_SIM names the default.
    std::atomic<const Identity *> identity;
    std::atomic<int> driverRelease{0};
    std::atomic<bool> hidePlatforms{false};
    // If this is set, programs build as OpenCL C 1.1, the oldest supported version, with warnings
    // as errors. CLVIDEO_SIM_STRICT sets it, so that it reaches the helper.
    std::atomic<bool> strict{false};
    // These override the device's limits, unless they are 0.
    std::atomic<size_t> maxAllocation{0};
    std::atomic<size_t> maxWorkGroup{0};
    std::atomic<size_t> memoryCap{0};

    std::atomic<Fault> onStart{Fault::None};
    std::atomic<Fault> onBuild{Fault::None};
    std::atomic<Fault> onAllocate{Fault::None};
    std::atomic<Fault> onImport{Fault::None};
    std::atomic<Fault> onLaunch{Fault::None};
    std::atomic<Fault> onRead{Fault::None};
    std::atomic<bool> lost{false};
    std::atomic<int> buildMs{0};
    std::atomic<int> launchMs{0};
    // If this is set, launchMs only applies to kernels whose name or build options contain it.
    std::atomic<const char *> slowWhen{nullptr};
    // Kernel times are multiplied by this factor. CLVIDEO_SIM_SLOWDOWN sets it.
    const double slowdown;
    std::atomic<EventClock> eventClock{EventClock::True};
    std::atomic<int> transferMs{0};
    // Kernels whose name or build options contain this text skip their last row of work-groups.
    std::atomic<const char *> wrongWhen{nullptr};

    Driver();

    // Ends every fault, lets hung calls continue, and zeroes the counters.
    void reset();
    void resetCounts();
    // Ends one fault.
    void release(std::atomic<Fault> &fault);
    // Waits until the product has released all OpenCL objects. Returns false on a timeout.
    bool awaitIdle() const;
    // Returns the number of calls that are blocked by Fault::Hang.
    int hung() const { return hung_; }

    // Returns how many programs this process and its helpers have compiled since the last reset().
    // That needs CLVIDEO_SIM_BUILD_LOG, and leaves out the probe's kernel.
    int compiled() const;
    // Returns how often this kernel has been launched since the last reset().
    int launchesOf(const std::string &kernel);
    void countLaunch(const std::string &kernel);

    // Returns true if the call may proceed. Blocks for as long as the fault is Hang.
    bool admit(const std::atomic<Fault> &fault);

private:
    std::mutex mutex_;
    std::condition_variable released_;
    std::atomic<int> hung_{0};
    std::atomic<int> compiledBefore_{0};
    std::map<std::string, int> launchesOf_;
};

Driver &driver();

} // namespace clvideo::test
