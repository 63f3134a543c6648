// SPDX-License-Identifier: LGPL-2.1-or-later
// The Outfitter's errands: the scheduler's one door to OpenCL.
#include "schedule/outfitter.h"
#include "schedule/workshop.h"

namespace clvideo {

std::shared_ptr<Site> Outfitter::newSite(const Place &place)
{
    return std::make_shared<Site>(place);
}

void Outfitter::prepare(const std::shared_ptr<const Operation> &operation, const Work &work)
{
    used_ = true;
    task_ = std::make_shared<Task>([site = site_, operation, work, timeout = account_->timeout(),
                                    statistics = statistics_,
                                    garbage = takeGarbage()](const Checkpoint &checkpoint) {
        garbage->clear(); // First, since a board may not have room for both.
        Workshop workshop(*site, *operation, work, timeout, checkpoint);
        statistics->setDevice(workshop.device().name, workshop.device().profile->name);
        return Result{{}, workshop.firstKit()};
    });
}

void Outfitter::send(const std::shared_ptr<const Operation> &operation, const Work &work,
                     const Order &order)
{
    const opencl::Timeout timeout = account_->timeout();
    task_ = std::make_shared<Task>(
        [site = site_, operation, work, order, timeout, shape = kit_->shape,
         trial = std::make_shared<Trial>(*operation, work, order.pixels, timeout),
         garbage = takeGarbage()](const Checkpoint &checkpoint) -> Result {
            garbage->clear();
            if (order.errand == Errand::TimeCpu)
                return {{trial->onCpu(order.threads, checkpoint), std::nullopt}, std::nullopt};

            // The stream may be using its own kit, so these make another.
            Workshop workshop(*site, *operation, work, timeout, checkpoint);
            const bool tuning = order.errand == Errand::Tune;
            const Kit kit =
                tuning ? workshop.tune(shape, *trial, order.budget) : workshop.make(shape);
            return {{std::nullopt, trial->onDevice(*kit.runner, order.budget, checkpoint)},
                    tuning ? std::optional(kit) : std::nullopt};
        });
}

} // namespace clvideo
