// SPDX-License-Identifier: LGPL-2.1-or-later
#include "opencl/storage.h"

#include "opencl/device_memory.h"
#include "opencl/error.h"

#include <utility>

namespace clvideo::opencl {

Storage::Storage(size_t size, std::shared_ptr<ElementCounters> owner)
    : size_(size), owner_(std::move(owner))
{
    resetToHost();
}

Storage::~Storage()
{
    retireSide();
}

uint8_t *Storage::map(Access access)
{
    const std::lock_guard lock(mutex_);
    // A writer may change just part of the frame, so it needs the rest as a reader does.
    if (!hostCurrent_)
        fetch(access);
    else if (side_ && readers_ + writers_ == 0)
        prepareHost(access);

    if (access == Access::Write)
        deviceCurrent_ = blank_ = false;
    (access == Access::Write ? writers_ : readers_)++;
    return host_;
}

void Storage::unmap(Access access)
{
    const std::lock_guard lock(mutex_);
    (access == Access::Write ? writers_ : readers_)--;
}

void Storage::discard()
{
    const std::lock_guard lock(mutex_);
    if (sideLost_ && readers_ + writers_ == 0)
        resetToHost();
    hostCurrent_ = blank_ = true;
    deviceCurrent_ = output_ = false;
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

void Storage::markAsOutput(uint64_t timestamp)
{
    const std::lock_guard lock(mutex_);
    timestamp_ = timestamp;
    output_ = true;
    mappedOutside_ = false;
}

const ElementCounters *Storage::maker()
{
    const std::lock_guard lock(mutex_);
    return output_ ? owner_.get() : nullptr;
}

void Storage::noteOutsideMap(Access access)
{
    const std::lock_guard lock(mutex_);
    if (output_ && !std::exchange(mappedOutside_, true))
        owner_->mappedOutside++;
    output_ &= access == Access::Read;
}

void Storage::fetch(Access access)
{
    if (sideLost_)
        throw DeviceError("The frame was only on a device that has stopped answering");
    const auto listener = owner_->trial ? nullptr : trace::listener();
    const auto start = listener ? trace::Clock::now() : trace::Clock::time_point();
    try {
        side_->intend(access);
        const trace::Duration time = runOnSide(Job::of<&DeviceMemory::fetch>(side_)).download;
        if (listener)
            listener->fetch({owner_->name.c_str(), timestamp_, start}, side_->transfers(), time);
    } catch (const DeviceError &error) {
        sideLost_ = true;
        owner_->reportFault(error.what());
        throw;
    }
    hostCurrent_ = true;
    if (side_->transfers())
        owner_->downloads++;
}

void Storage::prepareHost(Access access)
{
    try {
        if (!sideLost_) {
            side_->intend(access);
            if (side_->needsPreparing())
                runOnSide(Job::of<&DeviceMemory::prepareHost>(side_));
            followSide();
            return;
        }
    } catch (const DeviceError &) {
        sideLost_ = true;
    }

    // The host can do without a device, as long as it has the bytes or needs none.
    if (!side_->lendsHost() || (host_ && access == Access::Read))
        return;
    if (!host_ && !blank_)
        throw DeviceError("The frame was in the memory of a device that has failed");
    resetToHost(blank_ ? nullptr : host_);
}

trace::Stages Storage::runOnSide(Job job)
{
    try {
        const trace::Stages times = context_->run(std::move(job), owner_->timeout(), false);
        followSide();
        return times;
    } catch (const DeviceTimeout &) {
        sideLost_ = true;
        if (side_->lendsHost() && !block_)
            host_ = nullptr;
        throw;
    } catch (const DeviceError &) {
        // Where the driver's copy cannot be mapped, the block still has the bytes.
        if (side_->host() || !block_)
            followSide();
        sideLost_ = true;
        throw;
    }
}

void Storage::followSide()
{
    host_ = side_->host();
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
    retireSide();
    sideLost_ = deviceCurrent_ = false;
}

void Storage::retireSide()
{
    if (side_)
        context_->retire(Job::of<&DeviceMemory::release>(std::move(side_)), owner_->timeout());
    context_.reset();
}

} // namespace clvideo::opencl
