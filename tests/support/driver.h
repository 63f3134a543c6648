// SPDX-License-Identifier: LGPL-2.1-or-later
// Stands between the product and the ICD loader, to see what was really called and to break it.
#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>

namespace clvideo::test {

enum class Fault { None, Fail, Hang };

class Driver {
public:
    std::atomic<int> platformQueries{0};
    std::atomic<int> builds{0};
    std::atomic<int> buffers{0};
    std::atomic<int> launches{0};
    std::atomic<int> writes{0};
    std::atomic<int> reads{0};

    std::atomic<bool> hidePlatforms{false};
    std::atomic<Fault> onBuild{Fault::None};
    std::atomic<Fault> onAllocate{Fault::None};
    std::atomic<Fault> onLaunch{Fault::None};
    std::atomic<Fault> onRead{Fault::None};
    // Overrules what the device reports, unless 0.
    std::atomic<size_t> maxAllocation{0};
    std::atomic<size_t> maxWorkGroup{0};

    // Ends every fault, lets hung calls go on, and zeroes the counts.
    void reset();

    // Whether the call may go ahead. Blocks for as long as the fault is Hang.
    bool admit(const std::atomic<Fault> &fault);

private:
    std::mutex mutex_;
    std::condition_variable released_;
};

Driver &driver();

} // namespace clvideo::test
