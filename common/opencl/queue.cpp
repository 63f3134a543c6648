// SPDX-License-Identifier: LGPL-2.1-or-later
#include "opencl/queue.h"

#include <utility>

namespace clvideo::opencl {
namespace {

// A launch cannot be taken back once it is enqueued, so a stop waits for this many. They are enough
// to keep the device busy.
constexpr size_t kMostQueuedLaunches = 4;

// An area of a plane, counted from the plane's lowest address.
struct Region {
    Region(const PlaneShape &plane, const Rect &area)
        : origin{static_cast<size_t>(area.x),
                 static_cast<size_t>(plane.stride < 0 ? plane.rows - area.y - area.height
                                                      : area.y)},
          size{static_cast<size_t>(area.width), static_cast<size_t>(area.height), 1},
          pitch(std::abs(plane.stride))
    {
    }

    bool isLinear() const { return size[1] == 1 || size[0] == pitch; }
    size_t offset() const { return origin[1] * pitch + origin[0]; }
    size_t bytes() const { return size[0] * size[1]; }

    std::array<size_t, 3> origin;
    std::array<size_t, 3> size;
    size_t pitch;
};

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

void Queue::readArea(const cl::Buffer &buffer, const PlaneShape &plane, const Rect &area,
                     uint8_t *to)
{
    const Region region(plane, area);
    if (region.isLinear()) {
        read(buffer, region.bytes(), to + region.offset(), region.offset());
        return;
    }
    enqueue([&](cl::Event *event) {
        queue_.enqueueReadBufferRect(buffer, CL_FALSE, region.origin, region.origin, region.size,
                                     region.pitch, 0, region.pitch, 0, to, nullptr, event);
    });
}

void Queue::writeArea(const cl::Buffer &buffer, const PlaneShape &plane, const Rect &area,
                      const uint8_t *from)
{
    const Region region(plane, area);
    if (region.isLinear()) {
        write(buffer, region.bytes(), from + region.offset(), region.offset());
        return;
    }
    enqueue([&](cl::Event *event) {
        queue_.enqueueWriteBufferRect(buffer, CL_FALSE, region.origin, region.origin, region.size,
                                      region.pitch, 0, region.pitch, 0, from, nullptr, event);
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
