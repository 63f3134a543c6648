// SPDX-License-Identifier: LGPL-2.1-or-later
// Work that no stream waits for. Only the end of the process does, since a compiler crashes if its
// static objects are destroyed under it.
#pragma once

#include "base/cancel.h"

#include <atomic>
#include <future>
#include <memory>
#include <utility>

namespace clvideo::background {

// Runs `work`, which must not throw, on a thread of its own. Throws Interrupted during exit.
void start(std::function<void()> work);

// Lets go of something whose release may have to wait for a compiler.
void dispose(std::shared_ptr<void> garbage) noexcept;

// Whether any work runs, which makes the machine look slower than it is.
bool busy();
bool exiting();

// If this is the main thread, its exit() waits for the work before any exit handler runs.
void guardThisThread();
// Makes any thread's exit() wait before the handlers so far. For after loading a driver.
void guardHandlersSoFar();

// Work with a result. Dropping it calls the work off, and does not wait.
template <typename Result>
class Task {
public:
    explicit Task(std::function<Result(const CancelCheck &)> work)
    {
        const auto task = std::make_shared<std::packaged_task<Result()>>(
            [work = std::move(work), unwanted = unwanted_]() mutable {
                // The result outlives this thread, and must not keep what the work held.
                return std::exchange(work, nullptr)([unwanted] {
                    if (*unwanted || exiting())
                        throw Interrupted();
                });
            });
        result_ = task->get_future();
        start([task] { (*task)(); });
    }
    Task(const Task &) = delete;
    Task &operator=(const Task &) = delete;
    ~Task() { callOff(); }

    void callOff() { *unwanted_ = true; }
    bool ready(std::chrono::milliseconds wait = {}) const
    {
        return result_.wait_for(wait) == std::future_status::ready;
    }
    // Once. Throws what the work threw.
    Result take() { return result_.get(); }

private:
    const std::shared_ptr<std::atomic<bool>> unwanted_ = std::make_shared<std::atomic<bool>>(false);
    std::future<Result> result_;
};

} // namespace clvideo::background
