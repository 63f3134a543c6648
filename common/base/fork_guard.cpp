// SPDX-License-Identifier: LGPL-2.1-or-later
#include "base/fork_guard.h"

#include "base/process.h"

#include <pthread.h>

#include <utility>

namespace clvideo {
namespace {

struct ForkState {
    std::shared_timed_mutex mutex;
};

// A child gets a ForkState of its own, so it has nothing to unlock.
thread_local bool forkHoldsLock = false;

void beforeFork()
{
    // A driver may fork on one of our threads, which holds the lock already.
    forkHoldsLock = !isOurThread() &&
                    processWide<ForkState>().mutex.try_lock_until(std::chrono::system_clock::now() +
                                                                  std::chrono::seconds(2));
}

void afterForkInParent()
{
    if (std::exchange(forkHoldsLock, false))
        processWide<ForkState>().mutex.unlock();
}

} // namespace

std::shared_lock<std::shared_timed_mutex> delayFork()
{
    [[maybe_unused]] static const int registered =
        pthread_atfork(beforeFork, afterForkInParent, nullptr);
    return std::shared_lock(processWide<ForkState>().mutex);
}

} // namespace clvideo
