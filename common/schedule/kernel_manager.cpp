// SPDX-License-Identifier: LGPL-2.1-or-later
#include "schedule/kernel_manager.h"

namespace clvideo {
namespace {

// Releasing a program can block for as long as the driver compiles another.
template <typename T>
void disposeOf(std::shared_ptr<T> &object)
{
    if (object)
        background::dispose(std::move(object));
}

} // namespace

KernelManager::KernelManager(const DeviceConfig &config, std::shared_ptr<ElementRun> element)
    : factory_(KernelFactory::create(config)), element_(std::move(element))
{
}

KernelManager::~KernelManager()
{
    close();
}

void KernelManager::reset()
{
    if (task_)
        task_->cancel();
    if (compiled_)
        outdated_ = std::move(compiled_->runner);
    compiled_.reset();
}

void KernelManager::close()
{
    reset();
    disposeOf(task_);
    disposeOf(outdated_);
    if (started_)
        disposeOf(factory_);
}

void KernelManager::cancelTrial()
{
    if (compiled_ && task_)
        task_->cancel();
}

void KernelManager::startBuild(const std::shared_ptr<const Operation> &operation,
                               const Workload &work, bool forAuto)
{
    started_ = true;
    task_ = std::make_shared<Task>(
        [factory = factory_, request = KernelFactory::Request{operation, work, element_}, forAuto,
         outdated = std::move(outdated_)](const CancelCheck &cancelled) mutable {
            outdated.reset();
            return factory->build(request, forAuto, cancelled);
        });
}

void KernelManager::startTrial(const std::shared_ptr<const Operation> &operation,
                               const Workload &work, const TaskRequest &request, FrameList pixels)
{
    const auto trial = std::make_shared<Trial>(*operation, work, pixels, element_->timeout);
    task_ = std::make_shared<Task>(
        [factory = factory_, subject = KernelFactory::Request{operation, work, element_}, request,
         trial, shape = compiled_->shape](const CancelCheck &cancelled) -> TaskResult {
            if (request.kind == TaskKind::TimeCpu)
                return {std::nullopt, trial->onCpu(request.threads, cancelled)};
            return factory->measure(subject, shape, request.kind == TaskKind::Tune, *trial,
                                    request.budget, cancelled);
        });
}

bool KernelManager::await(const CancelCheck &cancelled) const
{
    while (!task_->ready(kPollInterval)) {
        if (cancelled())
            return false;
    }
    return true;
}

TaskResult KernelManager::poll()
{
    if (!task_ || !task_->ready())
        return {};
    if (task_->cancelled() || exiting()) {
        disposeOf(task_);
        return {};
    }

    TaskResult result;
    try {
        result = std::exchange(task_, nullptr)->take();
    } catch (const std::bad_alloc &) {
        throw opencl::DeviceError("There is not enough memory to try the device");
    } catch (const std::system_error &error) {
        throw opencl::DeviceError(std::string("The device cannot be tried: ") + error.what());
    }
    if (result.compiled) {
        if (compiled_)
            disposeOf(compiled_->runner);
        compiled_ = std::exchange(result.compiled, std::nullopt);
        element_->statistics.setShape(compiled_->shape.name());
    }
    return result;
}

} // namespace clvideo
