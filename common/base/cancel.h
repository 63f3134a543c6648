// SPDX-License-Identifier: LGPL-2.1-or-later
// Cancelling long work that nobody waits for any more. A stop or a seek is an ordinary event, so
// cancelled work returns early and throws nothing.
#pragma once

#include <chrono>
#include <functional>
#include <mutex>
#include <thread>

namespace clvideo {

// Long work calls this now and then, from any thread, and ends early if it returns true. It then
// stays true until that work has returned, so the caller knows to discard the result.
using CancelCheck = std::function<bool()>;

// This is the CancelCheck for work that must run to its end.
inline bool neverCancelled()
{
    return false;
}

// A wait calls its CancelCheck this often.
constexpr std::chrono::milliseconds kPollInterval(10);

// The result does not own the mutex if the wait was cancelled.
inline std::unique_lock<std::mutex> lockUnlessCancelled(std::mutex &mutex,
                                                        const CancelCheck &cancelled)
{
    std::unique_lock lock(mutex, std::defer_lock);
    while (!cancelled() && !lock.try_lock())
        std::this_thread::sleep_for(kPollInterval);
    return lock;
}

} // namespace clvideo
