// SPDX-License-Identifier: LGPL-2.1-or-later
// Giving up long work that nobody waits for any more.
#pragma once

#include <chrono>
#include <functional>
#include <mutex>
#include <stdexcept>
#include <thread>

namespace clvideo {

class Interrupted : public std::runtime_error {
public:
    Interrupted() : std::runtime_error("The work was called off") {}
};

// Long work calls this now and then, from any thread. It throws Interrupted to end the work.
using CancelCheck = std::function<void()>;

// How often a wait calls its CancelCheck.
constexpr std::chrono::milliseconds kPollInterval(10);

inline std::unique_lock<std::mutex> lockOrGiveUp(std::mutex &mutex, const CancelCheck &checkpoint)
{
    for (checkpoint(); !mutex.try_lock(); checkpoint())
        std::this_thread::sleep_for(kPollInterval);
    return {mutex, std::adopt_lock};
}

} // namespace clvideo
