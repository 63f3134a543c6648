// SPDX-License-Identifier: LGPL-2.1-or-later
#include "schedule/kernel_manager.h"

#include "opencl/error.h"

namespace clvideo {

KernelManager::KernelManager(const DeviceConfig &place,
                             std::shared_ptr<opencl::ElementCounters> counters,
                             std::shared_ptr<Statistics> statistics)
    : context_(newLazyContext(place)), counters_(std::move(counters)),
      statistics_(std::move(statistics))
{
}

KernelManager::~KernelManager()
{
    try {
        giveUp();
    } catch (const std::bad_alloc &) {
        // The members' destructors release the same things, only on this thread.
    }
}

void KernelManager::dropTask()
{
    if (task_) {
        task_->callOff();
        garbage_.push_back(std::move(task_));
    }
}

std::shared_ptr<KernelManager::Garbage> KernelManager::takeGarbage()
{
    return std::make_shared<Garbage>(std::exchange(garbage_, {}));
}

void KernelManager::reset()
{
    dropTask();
    if (compiled_)
        garbage_.push_back(std::move(compiled_->runner));
    compiled_.reset();
}

void KernelManager::giveUp()
{
    reset();
    if (std::exchange(used_, false)) {
        garbage_.push_back(std::move(context_));
        background::dispose(takeGarbage());
    }
}

void KernelManager::callOffTrial()
{
    if (compiled_)
        dropTask();
}

void KernelManager::await(const CancelCheck &checkpoint) const
{
    while (!task_->ready(kPollInterval))
        checkpoint();
}

std::optional<KernelManager::Timings> KernelManager::poll()
{
    if (!task_ || !task_->ready())
        return std::nullopt;
    Result result;
    try {
        result = std::exchange(task_, nullptr)->take();
    } catch (const std::bad_alloc &) {
        throw opencl::DeviceError("There is not enough memory to try the device");
    }
    if (result.compiled) {
        if (compiled_)
            background::dispose(std::move(compiled_->runner));
        compiled_ = std::move(result.compiled);
        statistics_->setShape(compiled_->shape.name());
    }
    return result.news;
}

} // namespace clvideo
