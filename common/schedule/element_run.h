// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "opencl/job_executor.h"
#include "schedule/statistics.h"

#include <atomic>

namespace clvideo {

// Counts of the ways in which an element's frames have moved. Any thread may add to them.
struct TransferCounters {
    std::atomic<uint64_t> uploads{0};
    std::atomic<uint64_t> downloads{0};
    std::atomic<uint64_t> hostCopies{0};
    std::atomic<uint64_t> imports{0};
};

// How an element's output is used. Its address identifies the element to its consumers.
struct OutputUsage {
    // This counts the frames that were mapped by someone other than our elements.
    std::atomic<uint64_t> mappedOutside{0};
};

// Keeps the first fault that is reported. A map that fails on another element's thread is the only
// sign of a broken device that the memory's owner gets. Any thread may use it.
class FirstFault {
public:
    void report(const char *text)
    {
        const std::lock_guard lock(mutex_);
        if (text_.empty())
            text_ = text;
    }

    // The text is empty while there has been no fault.
    std::string text() const
    {
        const std::lock_guard lock(mutex_);
        return text_;
    }

private:
    mutable std::mutex mutex_;
    std::string text_;
};

// Holds the objects that last for one run of an element, from its start to its next start. The
// element's memories share it, and may outlive the element.
struct ElementRun {
    // Returns a run whose frames only check or time kernels.
    static std::shared_ptr<ElementRun> forTrial(opencl::Timeout limit)
    {
        auto run = std::make_shared<ElementRun>();
        run->trial = true;
        run->timeout = limit;
        return run;
    }

    opencl::JobOptions jobOptions() const { return {timeout, trial}; }

    std::string name; // This is the element's name, for traces and the log.
    bool trial = false;
    std::atomic<opencl::Timeout> timeout{opencl::Timeout::zero()};

    Statistics statistics;
    TransferCounters transfers;
    OutputUsage output;
    FirstFault fault;
};

} // namespace clvideo
