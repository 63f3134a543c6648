// SPDX-License-Identifier: LGPL-2.1-or-later
#include "opencl/queue_thread.h"

#include "base/exit_guard.h"
#include "base/process.h"
#include "opencl/error.h"
#include "opencl/first_launch.h"

#include <condition_variable>
#include <cstdlib>
#include <mutex>
#include <optional>
#include <utility>

namespace clvideo::opencl {
namespace {

// An ordinary frame ends within this time of being cancelled, and then keeps its thread.
constexpr std::chrono::milliseconds kCancelGrace(200);

std::exception_ptr execute(const Job &job, Queue &queue)
{
    std::exception_ptr failure;
    try {
        queue.reset();
        job.run(job.object.get(), queue);
        queue.finish();
        return nullptr;
    } catch (const cl::Error &error) {
        failure = std::make_exception_ptr(DeviceError(describeFailure(error.what(), error.err())));
    } catch (...) {
        failure = std::current_exception();
    }
    queue.drain();
    return failure;
}

// Releases the lock until `flag` has the value, or the time is up.
void poll(std::unique_lock<std::mutex> &lock, const std::atomic<bool> &flag, bool value,
          std::chrono::microseconds time)
{
    if (time.count() == 0)
        return;
    const auto end = Queue::Clock::now() + time;
    lock.unlock();
    while (Queue::Clock::now() < end) {
        if (flag == value && lock.try_lock())
            return;
        std::this_thread::yield();
    }
    lock.lock();
}

// Counts the cancelled jobs that still run. Exit waits for them, so that the driver is not torn
// down under a kernel, but only briefly, because one may have hung.
class CancelledJob {
public:
    CancelledJob()
    {
        auto &jobs = processWide<Jobs>();
        jobs.running++;
        // The driver has registered its handlers by now, so this one runs before them.
        if (!jobs.awaitedAtExit.exchange(true))
            static_cast<void>(std::atexit(awaitAll));
    }
    CancelledJob(const CancelledJob &) = delete;
    CancelledJob &operator=(const CancelledJob &) = delete;
    ~CancelledJob() { processWide<Jobs>().running--; }

private:
    struct Jobs {
        std::atomic<int> running{0};
        std::atomic<bool> awaitedAtExit{false};
    };

    static void awaitAll()
    {
        const auto end = Queue::Clock::now() + kDefaultTimeout;
        while (!isOurThread() && processWide<Jobs>().running > 0 && Queue::Clock::now() < end)
            std::this_thread::sleep_for(kPollInterval);
    }
};

} // namespace

struct QueueThread::State {
    State(const cl::Context &context, const Device &device)
        : queue(context, device.handle), pollTime(device.profile->pollTime)
    {
    }

    Queue queue;
    const std::chrono::microseconds pollTime;
    std::mutex mutex;
    std::condition_variable posted;
    std::condition_variable finished;
    Job job;
    std::exception_ptr failure;
    std::function<void()> returned;
    std::optional<CancelledJob> cancelledJob;
    std::atomic<bool> busy{false};
    bool stopping = false;
};

QueueThread::QueueThread(const cl::Context &context, const Device &device)
    : state_(std::make_shared<State>(context, device)),
      thread_(startThread("queue", [state = state_]() mutable { serve(std::move(state)); }))
{
}

QueueThread::~QueueThread()
{
    if (!thread_.joinable())
        return;
    {
        const std::lock_guard lock(state_->mutex);
        state_->stopping = true;
    }
    state_->posted.notify_one();
    thread_.join();
}

QueueThread::Outcome QueueThread::run(Job job, JobOptions options, const CancelCheck &cancelled)
{
    using Clock = Queue::Clock;
    State &state = *state_;
    const Clock::time_point started = Clock::now();
    const auto timedOut = [&] {
        const Clock::time_point progress =
            std::max({started, state.queue.lastProgress(), FirstLaunch::lastAllowedStall()});
        return options.timeout != Timeout::zero() && Clock::now() >= progress + options.timeout;
    };
    Clock::time_point leaveAt = Clock::time_point::max();

    std::unique_lock lock(state.mutex);
    state.queue.setCancelled(false);
    state.job = std::move(job);
    state.busy = true;
    state.posted.notify_one();
    poll(lock, state.busy, false, state.pollTime);
    while (!state.finished.wait_for(lock, kPollInterval, [&] { return !state.busy; })) {
        if (timedOut())
            return Outcome::TimedOut;
        if (Clock::now() >= leaveAt) {
            state.cancelledJob.emplace();
            return Outcome::StillRunning;
        }
        if (cancelled && !state.queue.cancelled() && cancelled()) {
            state.queue.setCancelled(true);
            if (!options.trial)
                leaveAt = Clock::now() + kCancelGrace;
        }
    }

    state.job = {};
    if (state.failure)
        std::rethrow_exception(std::exchange(state.failure, nullptr));
    return Outcome::Finished;
}

trace::Stages QueueThread::takeTimes()
{
    return state_->queue.takeTimes();
}

void QueueThread::abandon(std::function<void()> returned)
{
    {
        const std::lock_guard lock(state_->mutex);
        state_->returned = std::move(returned);
        state_->stopping = true;
        state_->posted.notify_one();
    }
    thread_.detach();
    state_.reset();
}

void QueueThread::serve(std::shared_ptr<State> state)
{
    std::unique_lock lock(state->mutex);
    for (;;) {
        state->posted.wait(lock, [&] { return state->busy || state->stopping; });
        if (!state->busy)
            break;
        lock.unlock();
        std::exception_ptr failure = execute(state->job, state->queue);
        lock.lock();
        state->failure = std::move(failure);
        state->cancelledJob.reset();
        state->busy = false;
        state->finished.notify_one();
        // A download often follows a launch at once.
        poll(lock, state->busy, true, state->pollTime / 4);
    }
    lock.unlock();
    if (!state->returned)
        return;

    // This may release the last reference to the driver, which must not happen during exit.
    const ExitBlocker blocker;
    if (exiting()) {
        leak(std::move(state));
        return;
    }
    state->returned();
    state.reset();
}

} // namespace clvideo::opencl
