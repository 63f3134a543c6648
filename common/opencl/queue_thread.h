// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "base/cancel.h"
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
    // After TimedOut or StillRunning, the job is still running, and abandon() must follow.
    enum class Outcome { Finished, TimedOut, StillRunning };

    QueueThread(const cl::Context &context, const Device &device);
    QueueThread(const QueueThread &) = delete;
    QueueThread &operator=(const QueueThread &) = delete;
    ~QueueThread();

    // Runs the job and waits for its commands. Throws DeviceError if one fails.
    //
    // `cancelled` may be empty. Once it returns true, the job launches no more kernels. Unless the
    // job is a trial, the wait then ends within a fraction of a second, perhaps with StillRunning.
    Outcome run(Job job, JobOptions options, const CancelCheck &cancelled);
    // Returns the times of the job that has just finished.
    trace::Stages takeTimes();

    // Detaches the thread. If the driver ever returns, the thread calls `returned`, releases the
    // job, and ends.
    void abandon(std::function<void()> returned);

private:
    struct State;

    static void serve(std::shared_ptr<State> state);

    std::shared_ptr<State> state_;
    std::thread thread_;
};

} // namespace clvideo::opencl
