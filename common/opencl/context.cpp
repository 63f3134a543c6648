// SPDX-License-Identifier: LGPL-2.1-or-later
#include "opencl/context.h"

#include "opencl/error.h"

namespace clvideo::opencl {

std::shared_ptr<Context> Context::open(const Device &device)
{
    // The only process-wide state. A hung lane keeps its context alive, and so listed here.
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

cl::Program Context::program(const char *source, const BuildOptions &options)
{
    const std::lock_guard lock(programsMutex_);
    cl::Program &entry = programs_[{source, options.text()}];
    if (!entry()) {
        // The constructors that also build would ask for OpenCL C 2.0.
        const cl::Program fresh(context_, source, false);
        fresh.build({device_.handle}, options.text().c_str());
        entry = fresh;
    }
    return entry;
}

Kernel Context::kernel(const char *source, const BuildOptions &options, const char *name,
                       Extent group)
{
    try {
        return {program(source, options), device_.handle, name, group};
    } catch (const cl::BuildError &error) {
        std::string message = describeFailure(error.what(), error.err());
        for (const auto &[handle, log] : error.getBuildLog())
            message += "\n" + log;
        throw DeviceError(message);
    } catch (const cl::Error &error) {
        throw DeviceError(describeFailure(error.what(), error.err()));
    }
}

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

void Context::run(Job job, Timeout timeout)
{
    // A lane that throws is not kept: some drivers fail its queue for good.
    std::unique_ptr<Lane> lane = takeLane();
    const bool finished = lane->run(std::move(job), timeout);

    const std::lock_guard lock(lanesMutex_);
    if (finished) {
        idleLanes_.push_back(std::move(lane));
        return;
    }
    hungLanes_++;
    lane->abandon([self = shared_from_this()] { self->recover(); });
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
