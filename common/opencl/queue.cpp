// SPDX-License-Identifier: LGPL-2.1-or-later
#include "opencl/queue.h"

namespace clvideo::opencl {

Queue::Queue(cl::Context context, cl::Device device)
    : context_(std::move(context)), device_(std::move(device))
{
}

cl::CommandQueue &Queue::handle()
{
    // Made by its first command, so that the timeout covers this call too.
    if (!queue_())
        queue_ = cl::CommandQueue(context_, device_);
    return queue_;
}

cl::Event *Queue::nextEvent()
{
    // A driver whose queue is full runs the commands before it returns from the next.
    progress_ = Clock::now().time_since_epoch().count();
    return &pending_.emplace_back();
}

void Queue::launch(const Kernel &kernel, Extent items)
{
    const Extent group = kernel.group();
    handle().enqueueNDRangeKernel(kernel.handle(), cl::NullRange,
                                  {roundUp(items.x, group.x), roundUp(items.y, group.y)},
                                  {group.x, group.y}, nullptr, nextEvent());
    if (checkpoint_) {
        finish();
        (*checkpoint_)();
    }
}

void Queue::write(const cl::Buffer &buffer, size_t bytes, const void *from)
{
    handle().enqueueWriteBuffer(buffer, CL_FALSE, 0, bytes, from, nullptr, nextEvent());
}

void Queue::read(const cl::Buffer &buffer, size_t bytes, void *to)
{
    handle().enqueueReadBuffer(buffer, CL_FALSE, 0, bytes, to, nullptr, nextEvent());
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
    handle().enqueueReadBufferRect(buffer, CL_FALSE, origin, origin, region, pitch, 0, pitch, 0, to,
                                   nullptr, nextEvent());
}

void *Queue::map(const cl::Buffer &buffer, size_t bytes, Access access)
{
    const cl_map_flags flags = CL_MAP_READ | (access == Access::Write ? CL_MAP_WRITE : 0);
    return handle().enqueueMapBuffer(buffer, CL_FALSE, flags, 0, bytes, nullptr, nextEvent());
}

void Queue::unmap(const cl::Buffer &buffer, void *pointer)
{
    handle().enqueueUnmapMemObject(buffer, pointer, nullptr, nextEvent());
}

void Queue::finish()
{
    if (pending_.empty())
        return;
    queue_.flush();
    // Unlike clFinish, an event tells that its command failed, and shows progress.
    for (const cl::Event &event : pending_) {
        event.wait();
        progress_ = Clock::now().time_since_epoch().count();
    }
    pending_.clear();
}

void Queue::drain() noexcept
{
    if (queue_())
        clFinish(queue_());
    pending_.clear();
}

} // namespace clvideo::opencl
