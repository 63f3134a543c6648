// SPDX-License-Identifier: LGPL-2.1-or-later
#include "opencl/context.h"

#include "opencl/error.h"

namespace clvideo::opencl {

std::shared_ptr<Context> Context::open(const Device &device)
{
    // A hung lane keeps its context alive, and so listed here.
    static std::mutex mutex;
    static std::map<std::pair<cl_device_id, MemoryStrategy>, std::weak_ptr<Context>> table;

    const std::lock_guard lock(mutex);
    std::weak_ptr<Context> &entry = table[{device.handle(), device.memory}];
    std::shared_ptr<Context> context = entry.lock();
    if (!context) {
        try {
            entry = context = std::make_shared<Context>(device);
        } catch (const cl::Error &error) {
            throw DeviceError(describeFailure(error.what(), error.err()));
        }
    }
    return context;
}

Context::Context(Device device) : device_(std::move(device)), context_(device_.handle) {}

std::unique_ptr<Lane> Context::takeLane()
{
    const std::lock_guard lock(lanesMutex_);
    if (hungLanes_ > 0)
        throw DeviceError("The driver has still not returned from a call that timed out");
    if (idleLanes_.empty())
        return std::make_unique<Lane>(context_, device_);
    std::unique_ptr<Lane> lane = std::move(idleLanes_.back());
    idleLanes_.pop_back();
    return lane;
}

void Context::run(Job job, Timeout timeout, bool trial)
{
    // A lane that throws is not kept: some drivers fail its queue for good.
    std::unique_ptr<Lane> lane = takeLane();
    const bool finished = lane->run(std::move(job), timeout);

    const std::lock_guard lock(lanesMutex_);
    if (finished) {
        idleLanes_.push_back(std::move(lane));
        return;
    }
    hungLanes_ += trial ? 0 : 1;
    lane->abandon([self = shared_from_this(), trial] {
        if (!trial)
            self->recover();
    });
    throw DeviceTimeout("The device finished nothing in " + std::to_string(timeout.count()) +
                        " ms (see the timeout property)");
}

void Context::retire(Job job, Timeout timeout) noexcept
{
    try {
        {
            const std::lock_guard lock(lanesMutex_);
            if (hungLanes_ > 0) {
                postponed_.emplace_back(std::move(job), timeout);
                return;
            }
        }
        run(std::move(job), timeout);
    } catch (const std::exception &) {
        // Nobody can act on a failed release, and the next launch reports a broken device.
    }
}

void Context::recover()
{
    decltype(postponed_) jobs;
    {
        const std::lock_guard lock(lanesMutex_);
        if (--hungLanes_ == 0)
            jobs.swap(postponed_);
    }
    for (auto &[job, timeout] : jobs)
        retire(std::move(job), timeout);
}

} // namespace clvideo::opencl
