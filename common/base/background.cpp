// SPDX-License-Identifier: LGPL-2.1-or-later
#include "base/background.h"

#include "base/process.h"

#include <deque>

namespace clvideo::background {
namespace {

class Disposer {
public:
    void add(std::shared_ptr<void> object)
    {
        const std::lock_guard lock(mutex_);
        queue_.push_back(std::move(object));
        if (!running_)
            start("release", [this] { drain(); });
        running_ = true;
    }

private:
    void drain()
    {
        std::unique_lock lock(mutex_);
        // During exit the driver may be gone already, so the rest stays in the queue.
        while (!queue_.empty() && !exiting()) {
            std::shared_ptr<void> object = std::move(queue_.front());
            queue_.pop_front();
            lock.unlock();
            object.reset();
            lock.lock();
        }
        running_ = false;
    }

    std::mutex mutex_;
    std::deque<std::shared_ptr<void>> queue_;
    bool running_ = false;
};

} // namespace

void start(const char *role, std::function<void()> work)
{
    startThread(role, [work = std::move(work),
                       blocker = std::make_shared<ExitBlocker>()]() mutable {
        std::exchange(work, nullptr)();
        blocker.reset();
    }).detach();
}

void dispose(std::shared_ptr<void> object) noexcept
try {
    processWide<Disposer>().add(std::move(object));
} catch (const std::exception &) {
    return; // The object has been released on this thread, or the next call releases it.
}

} // namespace clvideo::background
