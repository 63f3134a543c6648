// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "base/background.h"
#include "schedule/kernel_factory.h"

namespace clvideo {

// Holds an element's kernels, and runs the background tasks that build and time them. It belongs to
// the streaming thread, and only await() blocks. One task runs at a time, cancelled ones included,
// so no storm of new caps can pile up threads.
class KernelManager {
public:
    enum class TaskKind { TimeCpu, TimeDevice, Tune };

    struct TaskRequest {
        TaskKind kind;
        double budget; // See Trial.
        unsigned threads;
    };

    KernelManager(const DeviceConfig &config, std::shared_ptr<ElementRun> element);
    KernelManager(const KernelManager &) = delete;
    KernelManager &operator=(const KernelManager &) = delete;
    ~KernelManager();

    // Drops the kernels, and cancels any task.
    void reset();
    // Does the same, and releases the device. No task may be started afterwards.
    void close();
    // Cancels a task that times or tunes, but not one that builds the first kernels.
    void cancelTrial();

    bool idle() const { return !task_; }
    // Returns null until the kernels are ready.
    const CompiledKernels *compiled() const { return compiled_ ? &*compiled_ : nullptr; }

    // These two start a task, and may only be called while the manager is idle. See Trial for
    // `pixels`.
    void startBuild(const std::shared_ptr<const Operation> &operation, const Workload &work,
                    bool forAuto);
    void startTrial(const std::shared_ptr<const Operation> &operation, const Workload &work,
                    const TaskRequest &request, FrameList pixels);

    // Waits for the task to end. Returns false if the wait is cancelled.
    bool await(const CancelCheck &cancelled) const;
    // Takes the result of a task that has ended, and keeps its kernels. The result is empty if
    // there is none. Throws what the task threw.
    TaskResult poll();

private:
    using Task = background::Task<TaskResult>;

    std::shared_ptr<KernelFactory> factory_;
    const std::shared_ptr<ElementRun> element_;
    std::shared_ptr<Task> task_;
    std::optional<CompiledKernels> compiled_;
    // The next build releases these kernels first, because a board may not have room for both.
    std::shared_ptr<Runner> outdated_;
    bool started_ = false;
};

} // namespace clvideo
