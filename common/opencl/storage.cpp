// SPDX-License-Identifier: LGPL-2.1-or-later
#include "opencl/storage.h"

#include "opencl/device_memory.h"
#include "opencl/error.h"

#include <atomic>
#include <utility>

namespace clvideo::opencl {
namespace {

uint64_t newRevision()
{
    static std::atomic<uint64_t> last{0};
    return ++last;
}

} // namespace

Storage::Storage(size_t size, Owner &owner) : size_(size), owner_(owner)
{
    resetToHost();
}

Storage::~Storage()
{
    retireDeviceMemory();
}

std::unique_lock<std::mutex> Storage::lockFor(Access access)
{
    std::unique_lock lock(mutex_);
    leaseEnded_.wait(
        lock, [&] { return !exclusiveLease_ && (access == Access::Read || sharedLeases_ == 0); });
    return lock;
}

uint8_t *Storage::map(Access access)
{
    const std::unique_lock lock = lockFor(access);
    // A writer may change just part of the frame, so it needs the rest as a reader does.
    if (!hostCurrent_)
        fetch(access);
    else if (device_ && hostReaders_ + hostWriters_ == 0)
        prepareHost(access);

    if (access == Access::Write) {
        deviceCurrent_ = blank_ = false;
        revision_ = newRevision();
    }
    (access == Access::Write ? hostWriters_ : hostReaders_)++;
    return host_;
}

void Storage::unmap(Access access)
{
    const std::lock_guard lock(mutex_);
    (access == Access::Write ? hostWriters_ : hostReaders_)--;
}

void Storage::discard()
{
    const std::unique_lock lock = lockFor(Access::Write);
    if (deviceLost_ && hostReaders_ + hostWriters_ == 0)
        resetToHost();
    hostCurrent_ = blank_ = true;
    deviceCurrent_ = false;
}

uint64_t Storage::revision(int ownMaps)
{
    const std::lock_guard lock(mutex_);
    return device_ || hostWriters_ > ownMaps ? 0 : revision_;
}

bool Storage::onHost()
{
    const std::lock_guard lock(mutex_);
    return hostCurrent_;
}

std::shared_ptr<JobExecutor> Storage::context()
{
    const std::lock_guard lock(mutex_);
    return context_;
}

void Storage::fetch(Access access)
{
    if (deviceLost_)
        throw DeviceError("The frame was only on a device that has stopped answering");
    const auto start = trace::enabled() ? trace::Clock::now() : trace::Clock::time_point();
    try {
        device_->intend(access);
        const trace::Duration time = runOnDevice(Job::of<&DeviceMemory::fetch>(device_)).download;
        owner_.noteFetch(start, device_->transfers(), time);
    } catch (const DeviceError &error) {
        deviceLost_ = true;
        owner_.noteFault(error.what());
        throw;
    }
    hostCurrent_ = true;
}

void Storage::prepareHost(Access access)
{
    try {
        if (!deviceLost_) {
            device_->intend(access);
            if (device_->needsPreparing())
                runOnDevice(Job::of<&DeviceMemory::prepareHost>(device_));
            updateHostPointer();
            return;
        }
    } catch (const DeviceError &) {
        deviceLost_ = true;
    }

    // The host can do without a device, as long as it has the bytes or needs none.
    if (!device_->hostIsMapping() || (host_ && access == Access::Read))
        return;
    if (!host_ && !blank_)
        throw DeviceError("The frame was in the memory of a device that has failed");
    resetToHost(blank_ ? nullptr : host_);
}

trace::Stages Storage::runOnDevice(Job job)
{
    try {
        const trace::Stages times = context_->run(std::move(job), {owner_.timeout()});
        updateHostPointer();
        return times;
    } catch (const DeviceTimeout &) {
        deviceLost_ = true;
        if (device_->hostIsMapping() && !block_)
            host_ = nullptr;
        throw;
    } catch (const DeviceError &) {
        // Where the driver's copy cannot be mapped, the block still has the bytes.
        if (device_->host() || !block_)
            updateHostPointer();
        deviceLost_ = true;
        throw;
    }
}

void Storage::updateHostPointer()
{
    host_ = device_->host();
    if (block_ && host_ != block_->data())
        block_.reset();
}

void Storage::resetToHost(const uint8_t *contents)
{
    const auto block = std::make_shared<HostBlock>(size_);
    if (contents)
        std::memcpy(block->data(), contents, size_);
    block_ = block;
    host_ = block_->data();
    revision_ = newRevision();
    retireDeviceMemory();
    deviceLost_ = deviceCurrent_ = false;
}

void Storage::retireDeviceMemory()
{
    if (device_)
        context_->retire(Job::of<&DeviceMemory::release>(std::move(device_)), owner_.timeout());
    context_.reset();
}

} // namespace clvideo::opencl
