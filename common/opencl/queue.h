// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "base/cancel.h"
#include "opencl/kernel.h"
#include "opencl/stopwatch.h"

#include <atomic>
#include <chrono>
#include <vector>

namespace clvideo::opencl {

// An in-order command queue that remembers when it last finished something.
// No command blocks: the memory that it names must stay valid until finish() or drain().
class Queue {
public:
    using Clock = std::chrono::steady_clock;
    // An extension's command on a list of buffers.
    using HandOver = cl_int(CL_API_CALL *)(cl_command_queue, cl_uint, const cl_mem *, cl_uint,
                                           const cl_event *, cl_event *);

    Queue(cl::Context context, cl::Device device);

    const cl::Context &context() const { return context_; }

    // Before each job. Commands are timed only while someone traces.
    void reset();
    // Each launch from now on is waited for, and then passes the checkpoint.
    void pace(const CancelCheck *checkpoint) { checkpoint_ = checkpoint; }
    // What the commands from now on count as.
    void enter(Stage stage) { stage_ = stage; }
    trace::Stages takeTimes() { return stopwatch_.take(); }

    // Runs at least `items` work-items, in whole work-groups.
    void launch(const Kernel &kernel, Extent items);
    void write(const cl::Buffer &buffer, size_t bytes, const void *from, size_t offset = 0);
    void read(const cl::Buffer &buffer, size_t bytes, void *to, size_t offset = 0);
    // Both sides start at the plane's lowest address. The padding between rows is left alone.
    void readRows(const cl::Buffer &buffer, const PlaneShape &plane, void *to);
    void *map(const cl::Buffer &buffer, size_t bytes, Access access = Access::Write);
    void unmap(const cl::Buffer &buffer, void *pointer);
    void handOver(const char *name, HandOver command, const cl::Buffer &buffer);

    // Waits for every command, and throws if one failed.
    void finish();
    // Waits for whatever still runs after a failure.
    void drain() noexcept;

    // The one method that other threads may call.
    Clock::time_point lastProgress() const { return Clock::time_point(Clock::duration(progress_)); }

private:
    struct Pending {
        cl::Event event;
        Stage stage;
    };

    // Calls command(cl::Event *).
    template <typename Command>
    void enqueue(const Command &command);
    Clock::time_point noteProgress();

    cl::Context context_;
    cl::Device device_;
    cl::CommandQueue queue_;
    const CancelCheck *checkpoint_ = nullptr;
    std::vector<Pending> pending_;
    std::atomic<Clock::rep> progress_{0};

    bool timed_ = false;
    Stage stage_ = nullptr;
    Stopwatch stopwatch_;
};

} // namespace clvideo::opencl
