// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "base/checkpoint.h"
#include "opencl/kernel.h"

#include <atomic>
#include <chrono>
#include <vector>

namespace clvideo::opencl {

// An in-order command queue that remembers when it last finished something.
// No command blocks: the memory that it names must stay valid until finish() or drain().
class Queue {
public:
    using Clock = std::chrono::steady_clock;

    Queue(cl::Context context, cl::Device device);

    const cl::Context &context() const { return context_; }

    // Until it is reset, each launch is waited for and then passes the checkpoint.
    void pace(const Checkpoint *checkpoint) { checkpoint_ = checkpoint; }

    // Runs at least `items` work-items, in whole work-groups.
    void launch(const Kernel &kernel, Extent items);
    void write(const cl::Buffer &buffer, size_t bytes, const void *from);
    void read(const cl::Buffer &buffer, size_t bytes, void *to);
    // Both sides start at the plane's lowest address. The padding between rows is left alone.
    void readRows(const cl::Buffer &buffer, const PlaneShape &plane, void *to);
    void *map(const cl::Buffer &buffer, size_t bytes, Access access = Access::Write);
    void unmap(const cl::Buffer &buffer, void *pointer);

    // Waits for every command, and throws if one failed.
    void finish();
    // Waits for whatever still runs after a failure.
    void drain() noexcept;

    // The one method that other threads may call.
    Clock::time_point lastProgress() const { return Clock::time_point(Clock::duration(progress_)); }

private:
    cl::CommandQueue &handle();
    cl::Event *nextEvent();

    cl::Context context_;
    cl::Device device_;
    cl::CommandQueue queue_;
    const Checkpoint *checkpoint_ = nullptr;
    std::vector<cl::Event> pending_;
    std::atomic<Clock::rep> progress_{0};
};

} // namespace clvideo::opencl
