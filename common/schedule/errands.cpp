// SPDX-License-Identifier: LGPL-2.1-or-later
// The KernelManager's errands: the scheduler's one door to OpenCL.
#include "schedule/kernel_manager.h"
#include "schedule/kernel_tuner.h"

namespace clvideo {

std::shared_ptr<LazyContext> KernelManager::newLazyContext(const DeviceConfig &place)
{
    return std::make_shared<LazyContext>(place);
}

void KernelManager::prepare(const std::shared_ptr<const Operation> &operation, const Workload &work)
{
    used_ = true;
    task_ = std::make_shared<Task>([site = context_, operation, work,
                                    timeout = counters_->timeout(), statistics = statistics_,
                                    garbage = takeGarbage()](const CancelCheck &checkpoint) {
        garbage->clear(); // First, since a board may not have room for both.
        KernelTuner tuner(*site, *operation, work, timeout, checkpoint);
        statistics->setDevice(tuner.device().name, tuner.device().profile->name);
        return Result{{}, tuner.firstVariant()};
    });
}

void KernelManager::send(const std::shared_ptr<const Operation> &operation, const Workload &work,
                         const TaskRequest &order)
{
    const opencl::Timeout timeout = counters_->timeout();
    task_ = std::make_shared<Task>(
        [site = context_, operation, work, order, timeout, shape = compiled_->shape,
         trial = std::make_shared<Trial>(*operation, work, order.pixels, timeout),
         garbage = takeGarbage()](const CancelCheck &checkpoint) -> Result {
            garbage->clear();
            if (order.errand == TaskKind::TimeCpu)
                return {{trial->onCpu(order.threads, checkpoint), std::nullopt}, std::nullopt};

            // The stream may be using its own compiled, so these make another.
            KernelTuner tuner(*site, *operation, work, timeout, checkpoint);
            const bool tuning = order.errand == TaskKind::Tune;
            const CompiledKernels compiled =
                tuning ? tuner.tune(shape, *trial, order.budget) : tuner.make(shape);
            return {{std::nullopt, trial->onDevice(*compiled.runner, order.budget, checkpoint)},
                    tuning ? std::optional(compiled) : std::nullopt};
        });
}

} // namespace clvideo
