// SPDX-License-Identifier: LGPL-2.1-or-later
// A layer between the product and the ICD loader. It sees what was really called, can break it, and
// can make the real device pass for another. It says nothing of that device's speed.
#pragma once

#include "device-sim/identity.h"

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <string>

namespace clvideo::test {

enum class Fault { None, Fail, Hang };
// What profiling events say.
enum class EventClock { True, Zero, TooSlow, TooFast, Backwards };

class Driver {
public:
    // Counts since reset().
    std::atomic<int> platformQueries{0};
    std::atomic<int> builds{0}; // From source.
    std::atomic<int> binaries{0};
    std::atomic<int> foreignBinaries{0}; // That this process never handed out.
    std::atomic<int> buffers{0};
    std::atomic<int> launches{0};
    std::atomic<int> writes{0};
    std::atomic<int> reads{0};
    std::atomic<int> imports{0};
    std::atomic<int> profiledQueues{0};
    std::atomic<int> profileQueries{0};
    // Transfers, and the copies that the simulated device makes behind the user's back.
    std::atomic<uint64_t> bytesToDevice{0};
    std::atomic<uint64_t> bytesToHost{0};

    // References to OpenCL objects that are held now, and start-ups in progress.
    std::atomic<int> references{0};
    std::atomic<int> mostInstructions{0};
    // Of the rules for imported memory. Nothing resets it.
    std::atomic<int> violations{0};

    // Null is the real device as it is. CLVIDEO_SIM names the default.
    std::atomic<const Identity *> identity;
    std::atomic<int> driverRelease{0};
    std::atomic<bool> hidePlatforms{false};
    // Builds as OpenCL C 1.1, the oldest that we promise, with warnings as errors.
    std::atomic<bool> strict{false};
    // These overrule the device, unless 0.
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
    // If it is set, launchMs is only for kernels whose name or build options hold this text.
    std::atomic<const char *> slowWhen{nullptr};
    // How many times as long kernels take. CLVIDEO_SIM_SLOWDOWN sets it.
    const double slowdown;
    std::atomic<EventClock> eventClock{EventClock::True};
    std::atomic<int> transferMs{0};
    // Kernels whose name or build options hold this text lose their last row of work-groups.
    std::atomic<const char *> wrongWhen{nullptr};

    Driver();

    // Ends every fault, lets hung calls go on, and zeroes the counts.
    void reset();
    void resetCounts();
    // Ends one fault.
    void release(std::atomic<Fault> &fault);
    // Waits for the product to let go of OpenCL. Returns false if it does not.
    bool awaitIdle() const;
    // The calls that are stuck in a Hang.
    int hung() const { return hung_; }

    // Whether the call may go ahead. Blocks for as long as the fault is Hang.
    bool admit(const std::atomic<Fault> &fault);

private:
    std::mutex mutex_;
    std::condition_variable released_;
    std::atomic<int> hung_{0};
};

Driver &driver();

} // namespace clvideo::test
