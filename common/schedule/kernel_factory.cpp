// SPDX-License-Identifier: LGPL-2.1-or-later
#include "schedule/kernel_factory.h"

#include "opencl/fork.h"
#include "schedule/kernel_tuner.h"
#include "schedule/lazy_context.h"

namespace clvideo {
namespace {

class OpenClFactory final : public KernelFactory {
public:
    explicit OpenClFactory(const DeviceConfig &config) : context_(config) {}

    TaskResult build(const Request &request, bool forAuto, const CancelCheck &cancelled) override
    {
        const LazyContext::Lookup found =
            context_.lookUp(forAuto, request.element->timeout, cancelled);
        TaskResult result;
        result.unavailable = found.unavailable;
        if (!found.context || (forAuto && found.unavailable))
            return result;

        const opencl::Device &device = found.context->device();
        request.element->statistics.setDevice(device.name, device.profile->name);
        result.compiled = tunerFor(request, found.context, cancelled).makeFirst();
        return result;
    }

    TaskResult measure(const Request &request, opencl::Shape shape, bool tune, Trial &trial,
                       double budget, const CancelCheck &cancelled) override
    {
        // The stream may be running its own kernels, so the trial gets others.
        KernelTuner tuner = tunerFor(request, context_.open(), cancelled);
        std::optional<CompiledKernels> compiled =
            tune ? tuner.tune(shape, trial, budget) : tuner.make(shape);
        TaskResult result;
        if (compiled)
            result.deviceTimes = trial.onDevice(*compiled->runner, budget, cancelled);
        if (tune)
            result.compiled = std::move(compiled);
        return result;
    }

private:
    KernelTuner tunerFor(const Request &request, std::shared_ptr<opencl::Context> context,
                         const CancelCheck &cancelled)
    {
        return {std::move(context), context_.cache(),         *request.operation,
                request.work,       request.element->timeout, cancelled};
    }

    LazyContext context_;
};

} // namespace

const char *KernelFactory::obstacle()
{
    return opencl::forkedAfterDriverUse() ? opencl::kForkedText : nullptr;
}

std::shared_ptr<KernelFactory> KernelFactory::create(const DeviceConfig &config)
{
    return obstacle() ? nullptr : std::make_shared<OpenClFactory>(config);
}

} // namespace clvideo
