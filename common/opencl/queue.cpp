// SPDX-License-Identifier: LGPL-2.1-or-later
#include "opencl/queue.h"

#include <utility>

namespace clvideo::opencl {
namespace {

// A launch cannot be taken back once it is enqueued, so a stop waits for this many. They are enough
// to keep the device busy.
constexpr size_t kMostQueuedLaunches = 4;

} // namespace

Queue::Queue(cl::Context context, cl::Device device)
    : context_(std::move(context)), device_(std::move(device))
{
}

void Queue::reset()
{
    stage_ = &trace::Stages::download;
    if (const bool timed = trace::enabled(); std::exchange(timed_, timed) != timed)
        queue_ = cl::CommandQueue();
}

Queue::Clock::time_point Queue::noteProgress()
{
    const Clock::time_point now = Clock::now();
    progress_ = now.time_since_epoch().count();
    return now;
}

template <typename Command>
void Queue::enqueue(const Command &command)
{
    // The first command makes the queue, so that the timeout covers this call too.
    if (!queue_())
        queue_ = cl::CommandQueue(context_, device_, timed_ ? CL_QUEUE_PROFILING_ENABLE : 0);
    // If its queue is full, a driver runs the queued commands before this call returns.
    const Clock::time_point start = noteProgress();
    pending_.push_back({{}, stage_});
    command(&pending_.back().event);
    if (timed_)
        stopwatch_.enqueued(stage_, start);
}

void Queue::launch(const Kernel &kernel, Extent items)
{
    if (cancelled_)
        return;
    const Extent group = kernel.group();
    enqueue([&](cl::Event *event) {
        if (launches_.size() >= kMostQueuedLaunches) {
            queue_.flush();
            pending_[launches_[launches_.size() - kMostQueuedLaunches]].event.wait();
        }
        queue_.enqueueNDRangeKernel(kernel.handle(), cl::NullRange,
                                    {roundUp(items.x, group.x), roundUp(items.y, group.y)},
                                    {group.x, group.y}, nullptr, event);
    });
    launches_.push_back(pending_.size() - 1);
}

void Queue::write(const cl::Buffer &buffer, size_t bytes, const void *from, size_t offset)
{
    enqueue([&](cl::Event *event) {
        queue_.enqueueWriteBuffer(buffer, CL_FALSE, offset, bytes, from, nullptr, event);
    });
}

void Queue::read(const cl::Buffer &buffer, size_t bytes, void *to, size_t offset)
{
    enqueue([&](cl::Event *event) {
        queue_.enqueueReadBuffer(buffer, CL_FALSE, offset, bytes, to, nullptr, event);
    });
}

void Queue::readRows(const cl::Buffer &buffer, const PlaneShape &plane, void *to)
{
    if (plane.rows == 1 || std::abs(plane.stride) == plane.rowBytes) {
        read(buffer, plane.span(), to);
        return;
    }
    const size_t pitch = std::abs(plane.stride);
    const std::array<size_t, 3> origin{};
    const std::array<size_t, 3> region{static_cast<size_t>(plane.rowBytes),
                                       static_cast<size_t>(plane.rows), 1};
    enqueue([&](cl::Event *event) {
        queue_.enqueueReadBufferRect(buffer, CL_FALSE, origin, origin, region, pitch, 0, pitch, 0,
                                     to, nullptr, event);
    });
}

void *Queue::map(const cl::Buffer &buffer, size_t bytes, Access access)
{
    const cl_map_flags flags = CL_MAP_READ | (access == Access::Write ? CL_MAP_WRITE : 0);
    void *mapping = nullptr;
    enqueue([&](cl::Event *event) {
        mapping = queue_.enqueueMapBuffer(buffer, CL_FALSE, flags, 0, bytes, nullptr, event);
    });
    return mapping;
}

void Queue::unmap(const cl::Buffer &buffer, void *pointer)
{
    enqueue(
        [&](cl::Event *event) { queue_.enqueueUnmapMemObject(buffer, pointer, nullptr, event); });
}

void Queue::handOver(const char *name, HandOver command, const cl::Buffer &buffer)
{
    enqueue([&](cl::Event *event) {
        if (const cl_int failure = command(queue_(), 1, &buffer(), 0, nullptr, &(*event)()))
            throw cl::Error(failure, name);
    });
}

void Queue::finish()
{
    if (pending_.empty())
        return;
    Clock::time_point start = noteProgress();
    queue_.flush();
    // Unlike clFinish, an event tells that its command failed, and shows progress.
    for (const Pending &command : pending_) {
        command.event.wait();
        if (timed_)
            stopwatch_.finished(command.stage, command.event, start);
        start = noteProgress();
    }
    pending_.clear();
    launches_.clear();
    if (timed_)
        stopwatch_.settle();
}

void Queue::drain() noexcept
{
    if (queue_())
        clFinish(queue_());
    pending_.clear();
    launches_.clear();
    stopwatch_.take();
}

} // namespace clvideo::opencl
