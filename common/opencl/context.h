// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "opencl/programs.h"
#include "opencl/queue_thread.h"

#include <unistd.h>

#include <mutex>

namespace clvideo::opencl {

// An open device, with its programs and the threads that run its commands. Any thread may use it.
// Failures are thrown as DeviceError.
class Context final : public JobExecutor, public std::enable_shared_from_this<Context> {
public:
    // All users of a device share one context, so frames pass between them in place.
    static std::shared_ptr<Context> open(const Device &device);

    // Retains an application's own context. Equal handles give the same object.
    static std::shared_ptr<Context> wrap(cl_context context, cl_device_id device);

    const Device &device() const { return device_; }
    const cl::Context &handle() const { return context_; }
    Programs &programs() { return programs_; }

    trace::Stages run(Job job, JobOptions options) override;
    void retire(Job job, Timeout timeout) noexcept override;

    // This is run() for a job that can be cancelled: see QueueThread::run(). It returns nothing if
    // the job is still running. `finishLater` is then called on the job's thread when it ends.
    std::optional<trace::Stages> run(const Job &job, JobOptions options,
                                     const CancelCheck &cancelled, void (*finishLater)(void *));

private:
    Context(Device device, cl_context given);

    static std::shared_ptr<Context> share(const Device &device, cl_context given);

    // A forked child has the object, but neither our threads nor the driver's.
    bool inherited() const { return process_ != getpid(); }
    std::unique_ptr<QueueThread> takeThread();
    void noteReturn(int &count);

    const pid_t process_ = getpid();
    const Device device_;
    const cl::Context context_;
    Programs programs_;

    std::mutex mutex_;
    std::vector<std::unique_ptr<QueueThread>> idleThreads_;
    // These count the jobs that nobody waits for any more. Releases are postponed until they end.
    int timedOutJobs_ = 0;
    int cancelledJobs_ = 0;
    std::vector<std::pair<Job, Timeout>> postponed_;
};

} // namespace clvideo::opencl
