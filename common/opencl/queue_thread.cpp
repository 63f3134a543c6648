// SPDX-License-Identifier: LGPL-2.1-or-later
#include "opencl/queue_thread.h"

#include "opencl/error.h"
#include "opencl/first_launch.h"

#include <condition_variable>
#include <mutex>
#include <utility>

namespace clvideo::opencl {
namespace {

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

// Lets go of the lock until `flag` has the value, or the time is up.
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
    std::atomic<bool> busy{false};
    bool stopping = false;
};

QueueThread::QueueThread(const cl::Context &context, const Device &device)
    : state_(std::make_shared<State>(context, device)), thread_(serve, state_)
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

bool QueueThread::run(Job job, Timeout timeout)
{
    State &state = *state_;
    const auto started = Queue::Clock::now();
    const auto deadline = [&] {
        return std::max({started, state.queue.lastProgress(), FirstLaunch::lastExcuse()}) + timeout;
    };

    std::unique_lock lock(state.mutex);
    state.job = std::move(job);
    state.busy = true;
    state.posted.notify_one();
    poll(lock, state.busy, false, state.pollTime);
    while (state.busy) {
        if (timeout == Timeout::zero())
            state.finished.wait(lock);
        else if (Queue::Clock::now() < deadline())
            state.finished.wait_until(lock, deadline());
        else
            return false;
    }

    state.job = {};
    if (state.failure)
        std::rethrow_exception(std::exchange(state.failure, nullptr));
    return true;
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

void QueueThread::serve(const std::shared_ptr<State> &state)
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
        state->busy = false;
        state->finished.notify_one();
        // A download often follows a launch at once.
        poll(lock, state->busy, true, state->pollTime / 4);
    }
    lock.unlock();
    if (state->returned)
        state->returned();
}

} // namespace clvideo::opencl
