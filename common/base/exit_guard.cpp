// SPDX-License-Identifier: LGPL-2.1-or-later
#include "base/exit_guard.h"

#include "base/process.h"

#include <sys/syscall.h>

#include <chrono>
#include <cstdlib>

namespace clvideo {
namespace {

// A compiler that has hung must not keep the process for ever.
constexpr std::chrono::minutes kLongestWait(2);

// A compiler registers its handlers while it loads and in its first builds, so early calls matter.
constexpr int kMostFrequentHandlers = 10'000;
constexpr int kMostHandlers = 11'000;

struct ExitState {
    std::atomic<int> blockers{0};
    std::atomic<int> handlers{0};
    std::atomic<bool> exiting{false};
};

void waitForBlockers()
{
    auto &state = processWide<ExitState>();
    if (state.exiting.exchange(true) || isOurThread())
        return;
    const auto end = std::chrono::steady_clock::now() + kLongestWait;
    while (state.blockers > 0 && std::chrono::steady_clock::now() < end)
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
}

// exit() destroys its caller's thread_local objects before it runs any handler.
struct MainThreadGuard {
    ~MainThreadGuard() { waitForBlockers(); }
};

} // namespace

ExitBlocker::ExitBlocker()
{
    processWide<ExitState>().blockers++;
}

ExitBlocker::~ExitBlocker()
{
    processWide<ExitState>().blockers--;
}

bool exiting()
{
    return processWide<ExitState>().exiting;
}

bool exitIsBlocked()
{
    return processWide<ExitState>().blockers > 0;
}

void guardExitOnMainThread()
{
    // On any other thread, the guard would also run when only that thread ends.
    if (syscall(SYS_gettid) == getpid()) {
        [[maybe_unused]] static thread_local const MainThreadGuard guard;
    }
}

void guardExitHandlersSoFar(bool frequent)
{
    auto &state = processWide<ExitState>();
    if (state.exiting || state.handlers >= (frequent ? kMostFrequentHandlers : kMostHandlers))
        return;
    state.handlers++;
    static_cast<void>(std::atexit(waitForBlockers));
}

} // namespace clvideo
