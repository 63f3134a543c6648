// SPDX-License-Identifier: LGPL-2.1-or-later
#include "opencl/context.h"

#include "opencl/error.h"

namespace clvideo::opencl {

// With no context given, it makes one.
std::shared_ptr<Context> Context::share(const Device &device, cl_context given)
try {
    // A hung lane keeps its context alive, and so listed here.
    static std::mutex mutex;
    static std::map<std::tuple<cl_device_id, MemoryStrategy, cl_context>, std::weak_ptr<Context>>
        table;

    const std::lock_guard lock(mutex);
    std::weak_ptr<Context> &entry = table[{device.handle(), device.memory, given}];
    std::shared_ptr<Context> context = entry.lock();
    if (!context) {
        entry = context = std::make_shared<Context>(device, given ? cl::Context(given, true)
                                                                  : cl::Context(device.handle));
    }
    return context;
} catch (const cl::Error &error) {
    throw DeviceError(describeFailure(error.what(), error.err()));
}

std::shared_ptr<Context> Context::open(const Device &device)
{
    return share(device, nullptr);
}

std::shared_ptr<Context> Context::wrap(cl_context context, cl_device_id device)
{
    return share(deviceOf(context, device), context);
}

Context::Context(Device device, cl::Context context)
    : device_(std::move(device)), context_(std::move(context))
{
}

std::unique_ptr<QueueThread> Context::takeLane()
{
    const std::lock_guard lock(lanesMutex_);
    if (hungLanes_ > 0)
        throw DeviceError("The driver has still not returned from a call that timed out");
    if (idleLanes_.empty())
        return std::make_unique<QueueThread>(context_, device_);
    std::unique_ptr<QueueThread> lane = std::move(idleLanes_.back());
    idleLanes_.pop_back();
    return lane;
}

trace::Stages Context::run(Job job, Timeout timeout, bool trial)
{
    // A lane that throws is not kept: some drivers fail its queue for good.
    std::unique_ptr<QueueThread> lane = takeLane();
    const bool finished = lane->run(std::move(job), timeout);

    const std::lock_guard lock(lanesMutex_);
    if (finished)
        return idleLanes_.emplace_back(std::move(lane))->takeTimes();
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
        run(std::move(job), timeout, false);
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
