// SPDX-License-Identifier: LGPL-2.1-or-later
#include "base/background.h"

#include <sys/syscall.h>
#include <unistd.h>

#include <cstdlib>

namespace clvideo::background {
namespace {

// A compiler that has hung must not keep the process for ever.
constexpr std::chrono::minutes kLongestExit(2);

// Plain atomics, so that no destructor can take them away during exit.
std::atomic<int> running{0};
std::atomic<bool> closed{false};
std::atomic<pid_t> process{0};

void waitForWork()
{
    closed = true;
    const auto end = std::chrono::steady_clock::now() + kLongestExit;
    // A forked child has the count without the threads.
    static std::atomic<bool> waited{false};
    if (process != getpid() || waited.exchange(true))
        return;
    while (running > 0 && std::chrono::steady_clock::now() < end)
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
}

// Exit handlers run last in, first out, and a compiler adds its own as it goes. The main thread's
// thread_local objects are the one thing that is destroyed before all of them.
struct MainThreadGuard {
    ~MainThreadGuard() { waitForWork(); }
};

struct Running {
    Running() { running++; }
    Running(const Running &) = delete;
    Running &operator=(const Running &) = delete;
    ~Running() { running--; }
};

} // namespace

void start(std::function<void()> work)
{
    auto counted = std::make_unique<Running>();
    if (closed)
        throw Interrupted();
    if (process.exchange(getpid()) == 0)
        guardHandlersSoFar();
    std::thread([work = std::move(work), counted = std::move(counted)]() mutable {
        std::exchange(work, nullptr)();
        counted.reset();
    }).detach();
}

void dispose(std::shared_ptr<void> garbage) noexcept
{
    try {
        start([garbage = std::move(garbage)] {});
    } catch (const std::exception &) {
        // Then this thread has let go of it.
    }
}

bool busy()
{
    return running > 0;
}

bool exiting()
{
    return closed;
}

void guardThisThread()
{
    if (syscall(SYS_gettid) == getpid()) {
        [[maybe_unused]] static thread_local const MainThreadGuard guard;
    }
}

void guardHandlersSoFar()
{
    static_cast<void>(std::atexit(waitForWork));
}

} // namespace clvideo::background
