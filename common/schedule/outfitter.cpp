// SPDX-License-Identifier: LGPL-2.1-or-later
#include "schedule/outfitter.h"

#include "opencl/error.h"

namespace clvideo {

Outfitter::Outfitter(const Place &place, std::shared_ptr<opencl::Account> account,
                     std::shared_ptr<Statistics> statistics)
    : site_(newSite(place)), account_(std::move(account)), statistics_(std::move(statistics))
{
}

Outfitter::~Outfitter()
{
    try {
        giveUp();
    } catch (const std::bad_alloc &) {
        // The members' destructors release the same things, only on this thread.
    }
}

void Outfitter::dropTask()
{
    if (task_) {
        task_->callOff();
        garbage_.push_back(std::move(task_));
    }
}

std::shared_ptr<Outfitter::Garbage> Outfitter::takeGarbage()
{
    return std::make_shared<Garbage>(std::exchange(garbage_, {}));
}

void Outfitter::reset()
{
    dropTask();
    if (kit_)
        garbage_.push_back(std::move(kit_->runner));
    kit_.reset();
}

void Outfitter::giveUp()
{
    reset();
    if (std::exchange(used_, false)) {
        garbage_.push_back(std::move(site_));
        background::dispose(takeGarbage());
    }
}

void Outfitter::callOffTrial()
{
    if (kit_)
        dropTask();
}

void Outfitter::await(const Checkpoint &checkpoint) const
{
    while (!task_->ready(kPatience))
        checkpoint();
}

std::optional<Outfitter::News> Outfitter::poll()
{
    if (!task_ || !task_->ready())
        return std::nullopt;
    Result result;
    try {
        result = std::exchange(task_, nullptr)->take();
    } catch (const std::bad_alloc &) {
        throw opencl::DeviceError("There is not enough memory to try the device");
    }
    if (result.kit) {
        if (kit_)
            background::dispose(std::move(kit_->runner));
        kit_ = std::move(result.kit);
        statistics_->setShape(kit_->shape.name());
    }
    return result.news;
}

} // namespace clvideo
