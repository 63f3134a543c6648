// SPDX-License-Identifier: LGPL-2.1-or-later
#include "schedule/scheduler.h"

#include "opencl/error.h"
#include "opencl/host_block.h"
#include "opencl/storage.h"
#include "schedule/device_runner.h"

namespace clvideo {
namespace {

bool fits(const Frame &frame, const opencl::Device &device)
{
    const Geometry &geometry = frame.geometry();
    for (int plane = 0; plane < geometry.planeCount; plane++) {
        const opencl::Storage *storage = frame.residence(plane).storage;
        const PlaneShape &shape = geometry.planes[plane];
        const uint64_t bytes = storage ? roundUp(storage->size(), opencl::HostBlock::kAlignment)
                                       : std::abs(int64_t{shape.stride}) * shape.rows;
        if (bytes > std::min(device.maxAllocation, kFrameByteLimit))
            return false;
    }
    return true;
}

// Why Policy::Auto prefers the CPU to this device, or null if it does not.
const char *objection(const opencl::Device &device)
{
    if (device.type & CL_DEVICE_TYPE_CPU) {
        return "The OpenCL device is this same CPU, where the SIMD path is faster. "
               "Set backend=opencl to use it anyway";
    }
    if (device.deviceClass != opencl::DeviceClass::LargeGpu) {
        return "DSPs and small GPUs are often slower than the SIMD path. "
               "Set backend=offload to use this one and keep the CPU free";
    }
    return nullptr;
}

} // namespace

Scheduler::Scheduler(std::string deviceSelector, std::shared_ptr<opencl::Account> account,
                     std::shared_ptr<Statistics> statistics, Warn warn)
    : deviceSelector_(std::move(deviceSelector)), account_(std::move(account)),
      statistics_(std::move(statistics)), warn_(std::move(warn))
{
}

Scheduler::~Scheduler() = default;

void Scheduler::setOperation(std::shared_ptr<Operation> operation)
{
    operation_ = std::move(operation);
    loaded_ = false;
}

void Scheduler::findDevice(Policy policy)
{
    try {
        device_ = std::make_unique<opencl::Device>(opencl::findDevice(deviceSelector_));
        statistics_->setDevice(device_->name);
    } catch (const opencl::NoDevice &error) {
        fault_ = error.what();
    } catch (const opencl::DeviceError &error) {
        fault_ = error.what();
        if (policy != Policy::OpenCl)
            warn_(fault_);
    }
}

Scheduler::Decision Scheduler::decide(Policy policy, const Frame &in, const Frame &out)
{
    if (policy == Policy::Cpu)
        return {Backend::Cpu, "backend=cpu was set"};

    if (!device_ && fault_.empty())
        findDevice(policy);
    if (!fault_.empty())
        return {Backend::Cpu, fault_};
    if (!fits(in, *device_) || !fits(out, *device_))
        return {Backend::Cpu, "The frame is larger than the device's largest allocation"};

    if (policy == Policy::OpenCl)
        return {Backend::OpenCl, "backend=opencl was set"};
    if (policy == Policy::Offload)
        return {Backend::OpenCl, "backend=offload was set, and the device works"};
    if (const char *reason = objection(*device_))
        return {Backend::Cpu, reason};
    return {Backend::OpenCl, "The device is a large GPU. Set backend=cpu to compare"};
}

Route Scheduler::runOnDevice(const std::shared_ptr<Frame> &in, const std::shared_ptr<Frame> &out)
{
    if (const std::string fault = account_->fault(); !fault.empty())
        throw opencl::DeviceError(fault);
    if (!runner_)
        runner_ = std::make_unique<DeviceRunner>(*device_, account_);
    if (!loaded_)
        runner_->load(*operation_, device_->deviceClass);
    loaded_ = true;
    return runner_->run(*operation_, in, out);
}

Scheduler::Outcome Scheduler::process(const Settings &settings, const std::shared_ptr<Frame> &in,
                                      const std::shared_ptr<Frame> &out)
{
    const Decision decision = decide(settings.policy, *in, *out);

    if (decision.backend == Backend::Cpu) {
        if (settings.policy == Policy::OpenCl) {
            statistics_->setReason(decision.reason);
            throw opencl::DeviceError(std::string(decision.reason));
        }
        bands_.setThreadLimit(settings.threads);
        operation_->runOnCpu(in->map(), out->map(), bands_);
        statistics_->countFrame(Backend::Cpu, Route::Host, decision.reason);
        return Outcome::Done;
    }

    try {
        statistics_->countFrame(Backend::OpenCl, runOnDevice(in, out), decision.reason);
        return Outcome::Done;
    } catch (const opencl::DeviceError &error) {
        runner_.reset();
        fault_ = "OpenCL failed on " + device_->name + ": " + error.what();
        statistics_->setReason(fault_);
        if (settings.policy == Policy::OpenCl)
            throw opencl::DeviceError(fault_);
        warn_(fault_);
        return Outcome::NeedsNewOutput;
    }
}

} // namespace clvideo
