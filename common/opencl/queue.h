// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "opencl/kernel.h"
#include "opencl/stopwatch.h"

#include <atomic>
#include <chrono>
#include <vector>

namespace clvideo::opencl {

// An in-order command queue that remembers when it last finished something.
// Commands are asynchronous, so the memory that they name must stay valid until finish() or
// drain().
class Queue {
public:
    using Clock = std::chrono::steady_clock;
    // This is the type of an extension's command that takes a list of buffers.
    using HandOver = cl_int(CL_API_CALL *)(cl_command_queue, cl_uint, const cl_mem *, cl_uint,
                                           const cl_event *, cl_event *);

    Queue(cl::Context context, cl::Device device);

    const cl::Context &context() const { return context_; }

    // Call this before each job. Commands are timed only while someone traces.
    void reset();
    // Traces count the commands from now on as this stage.
    void enter(Stage stage) { stage_ = stage; }
    trace::Stages takeTimes() { return stopwatch_.take(); }

    // Runs at least `items` work-items, in whole work-groups. It does nothing once the job is
    // cancelled, so what is read back from then on may be anything.
    void launch(const Kernel &kernel, Extent items);
    void write(const cl::Buffer &buffer, size_t bytes, const void *from, size_t offset = 0);
    void read(const cl::Buffer &buffer, size_t bytes, void *to, size_t offset = 0);
    // These move an area of a plane, whose x and width count bytes. The buffer and the host's
    // memory start at the plane's lowest address.
    void readArea(const cl::Buffer &buffer, const PlaneShape &plane, const Rect &area, uint8_t *to);
    void writeArea(const cl::Buffer &buffer, const PlaneShape &plane, const Rect &area,
                   const uint8_t *from);
    void *map(const cl::Buffer &buffer, size_t bytes, Access access = Access::Write);
    void unmap(const cl::Buffer &buffer, void *pointer);
    void handOver(const char *name, HandOver command, const cl::Buffer &buffer);

    // Waits for every command, and throws if one failed.
    void finish();
    // Waits for whatever still runs after a failure.
    void drain() noexcept;

    // Other threads may call the remaining methods.
    bool cancelled() const { return cancelled_; }
    void setCancelled(bool cancelled) { cancelled_ = cancelled; }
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
    std::vector<Pending> pending_;
    std::vector<size_t> launches_; // These are indices into pending_.
    std::atomic<Clock::rep> progress_{0};
    std::atomic<bool> cancelled_{false};

    bool timed_ = false;
    Stage stage_ = nullptr;
    Stopwatch stopwatch_;
};

} // namespace clvideo::opencl
