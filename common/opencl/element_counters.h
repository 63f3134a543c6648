// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <mutex>
#include <string>

namespace clvideo::opencl {

// What an element shares with its memories, which may outlive it and be mapped by any thread.
class ElementCounters {
public:
    std::string name;   // The element's, for traces.
    bool trial = false; // Whether its frames are only for checking or timing.
    std::atomic<unsigned> timeoutMs{0};
    std::atomic<uint64_t> uploads{0};
    std::atomic<uint64_t> downloads{0};
    std::atomic<uint64_t> hostCopies{0};
    std::atomic<uint64_t> imports{0};
    // Outputs that someone needed on the host, whatever our elements chose.
    std::atomic<uint64_t> mappedOutside{0};

    std::chrono::milliseconds timeout() const { return std::chrono::milliseconds(timeoutMs); }

    // A map that fails on someone else's thread is the owner's only sign of a broken device.
    void reportFault(const char *fault)
    {
        const std::lock_guard lock(mutex_);
        if (fault_.empty())
            fault_ = fault;
    }

    std::string fault() const
    {
        const std::lock_guard lock(mutex_);
        return fault_;
    }

private:
    mutable std::mutex mutex_;
    std::string fault_;
};

} // namespace clvideo::opencl
