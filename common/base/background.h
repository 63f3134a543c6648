// SPDX-License-Identifier: LGPL-2.1-or-later
// These helpers run work in the background. No stream waits for it, but exit() does: see
// base/exit_guard.h.
#pragma once

#include "base/cancel.h"
#include "base/exit_guard.h"

#include <atomic>
#include <future>
#include <memory>
#include <utility>

namespace clvideo::background {

// Runs `work`, which must not throw, on a new thread. Throws std::system_error.
void start(const char *role, std::function<void()> work);

// Drops a reference on another thread, because releasing a program waits for the compiler. One
// thread serves the whole process, so a stuck compiler holds up only that one.
void dispose(std::shared_ptr<void> object) noexcept;

// Returns whether any work runs, which makes the machine look slower than it is.
inline bool busy()
{
    return exitIsBlocked();
}

// Work with a result. Destroying the Task cancels the work, and does not wait for it. The start of
// exit() cancels it too.
template <typename Result>
class Task {
public:
    explicit Task(std::function<Result(const CancelCheck &)> work)
    {
        const auto task = std::make_shared<std::packaged_task<Result()>>(
            [work = std::move(work), cancelled = cancelled_]() mutable {
                // The result outlives this thread, and must not keep what the work held.
                return std::exchange(work,
                                     nullptr)([cancelled] { return *cancelled || exiting(); });
            });
        result_ = task->get_future();
        start("build", [task] { (*task)(); });
    }
    Task(const Task &) = delete;
    Task &operator=(const Task &) = delete;
    ~Task() { cancel(); }

    void cancel() { *cancelled_ = true; }
    bool cancelled() const { return *cancelled_; }
    bool ready(std::chrono::milliseconds wait = {}) const
    {
        return result_.wait_for(wait) == std::future_status::ready;
    }
    // Call this only once. It throws what the work threw.
    Result take() { return result_.get(); }

private:
    const std::shared_ptr<std::atomic<bool>> cancelled_ =
        std::make_shared<std::atomic<bool>>(false);
    std::future<Result> result_;
};

} // namespace clvideo::background
