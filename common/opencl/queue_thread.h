// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "opencl/device.h"
#include "opencl/job_executor.h"
#include "opencl/queue.h"

#include <functional>
#include <memory>
#include <thread>

namespace clvideo::opencl {

// A command queue with a thread of its own. OpenCL 1.1 has no timed wait and any call may block,
// so the only wait that can be given up is a wait for another thread.
class QueueThread {
public:
    QueueThread(const cl::Context &context, const Device &device);
    QueueThread(const QueueThread &) = delete;
    QueueThread &operator=(const QueueThread &) = delete;
    ~QueueThread();

    // Runs the job and waits for its commands. Throws DeviceError if one fails.
    // Returns false if none has finished for `timeout`; abandon() must follow.
    bool run(Job job, Timeout timeout);
    // Of a job that has finished.
    trace::Stages takeTimes();

    // Leaves the thread to the driver. If that ever returns, the thread calls `returned`, lets go
    // of the job, and ends.
    void abandon(std::function<void()> returned);

private:
    struct State;

    static void serve(const std::shared_ptr<State> &state);

    std::shared_ptr<State> state_;
    std::thread thread_;
};

} // namespace clvideo::opencl
