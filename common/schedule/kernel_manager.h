// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "base/background.h"
#include "schedule/device_config.h"
#include "schedule/statistics.h"
#include "schedule/trial.h"

namespace clvideo {

class LazyContext;

// The streaming thread's end of the KernelTuner: it sends one errand at a time into the background,
// and holds the compiled that comes back. Only await() waits.
class KernelManager {
public:
    enum class TaskKind { TimeCpu, TimeDevice, Tune };

    struct TaskRequest {
        TaskKind errand;
        double budget;
        unsigned threads;
        const HostImage *pixels; // May be null.
    };

    struct Timings {
        std::optional<double> cpu;
        std::optional<DeviceTimes> device;
    };

    KernelManager(const DeviceConfig &place, std::shared_ptr<opencl::ElementCounters> counters,
                  std::shared_ptr<Statistics> statistics);
    KernelManager(const KernelManager &) = delete;
    KernelManager &operator=(const KernelManager &) = delete;
    ~KernelManager();

    // Lets go of the compiled and the errand. Their release waits for the next prepare() or
    // giveUp().
    void reset();
    void giveUp();
    void callOffTrial();

    bool idle() const { return !task_; }
    // Null until one is ready.
    const CompiledKernels *compiled() const { return compiled_ ? &*compiled_ : nullptr; }

    // These two start an errand, and need it to be idle.
    void prepare(const std::shared_ptr<const Operation> &operation, const Workload &work);
    void send(const std::shared_ptr<const Operation> &operation, const Workload &work,
              const TaskRequest &order);

    void await(const CancelCheck &checkpoint) const;
    // Empty unless the errand has just ended. Throws what that threw.
    std::optional<Timings> poll();

private:
    struct Result {
        Timings news;
        std::optional<CompiledKernels> compiled;
    };
    using Task = background::Task<Result>;
    using Garbage = std::vector<std::shared_ptr<void>>;

    static std::shared_ptr<LazyContext> newLazyContext(const DeviceConfig &place);

    void dropTask();
    std::shared_ptr<Garbage> takeGarbage();

    std::shared_ptr<LazyContext> context_;
    const std::shared_ptr<opencl::ElementCounters> counters_;
    const std::shared_ptr<Statistics> statistics_;
    std::shared_ptr<Task> task_;
    std::optional<CompiledKernels> compiled_;
    // Releasing a program can block for as long as the driver compiles another.
    Garbage garbage_;
    bool used_ = false;
};

} // namespace clvideo
