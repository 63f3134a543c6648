// SPDX-License-Identifier: LGPL-2.1-or-later
#include "schedule/lazy_context.h"

#include "opencl/driver_guard.h"
#include "opencl/driver_probe.h"
#include "opencl/fork.h"

namespace clvideo {

using Cause = opencl::Unavailable::Cause;
using Purpose = opencl::ProbeRequest::Purpose;

LazyContext::LazyContext(const DeviceConfig &config)
    : cache_(config.cacheDirectory), choice_(config.device), opened_{config.context, {}}
{
}

LazyContext::Lookup LazyContext::lookUp(bool forAuto, opencl::Timeout timeout,
                                        const CancelCheck &cancelled)
{
    if (opencl::forkedAfterDriverUse())
        return {nullptr, {Cause::NoOpenCl, opencl::kForkedText}};
    opencl::noteDriverUse();
    const std::unique_lock lock = lockUnlessCancelled(mutex_, cancelled);
    if (!lock)
        return {nullptr, {Cause::Cancelled}};
    if (opened_.context)
        return opened_;

    const std::string &selector = choice_.selector;
    const Purpose purpose = forAuto ? Purpose::Auto : Purpose::Use;
    if (opencl::Unavailable verdict =
            opencl::probeDriver({selector, cache_.directory(), purpose, timeout}, cancelled))
        return {nullptr, std::move(verdict)};

    const opencl::DriverGuard guard;
    const std::vector<opencl::Device> devices = opencl::listDevices(cancelled);
    if (cancelled())
        return {nullptr, {Cause::Cancelled}};
    const std::string advice = opencl::adviceOnHiddenGpus();
    if (devices.empty())
        return {nullptr, opencl::noDevice(advice)};
    const opencl::Device &device = opencl::selectDevice(devices, selector, advice);
    Lookup found{nullptr, opencl::unavailableToAuto(device, selector, advice)};
    if (forAuto && found.unavailable)
        return found;
    found.context = opencl::Context::open(opencl::withMemory(device, choice_.memory));
    return opened_ = found;
}

std::shared_ptr<opencl::Context> LazyContext::open()
{
    const Lookup found = lookUp(false, opencl::kDefaultTimeout, neverCancelled);
    if (!found.context)
        throw opencl::NoDevice(found.unavailable.reason);
    return found.context;
}

} // namespace clvideo
