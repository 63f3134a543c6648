// SPDX-License-Identifier: LGPL-2.1-or-later
#include "opencl/storage.h"

#include "opencl/context.h"
#include "opencl/device_side.h"
#include "opencl/error.h"

namespace clvideo::opencl {
namespace {

bool isDiscrete(const Context &context)
{
    return context.device().memory == MemoryStrategy::Discrete;
}

} // namespace

Storage::Storage(size_t size, std::shared_ptr<Account> owner)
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
        fetch();
    else if (access == Access::Write && readers_ + writers_ == 0)
        prepareHost();

    if (access == Access::Write)
        deviceCurrent_ = false;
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
    hostCurrent_ = true;
    deviceCurrent_ = false;
}

void Storage::fetch()
{
    if (sideLost_)
        throw DeviceError("The frame was only on a device that has stopped answering");
    try {
        context_->run(Job::of<&DeviceSide::fetch>(side_), owner_->timeout());
    } catch (const DeviceError &error) {
        sideLost_ = true;
        owner_->reportFault(error.what());
        throw;
    }
    followSide();
    hostCurrent_ = true;
    if (isDiscrete(*context_))
        owner_->downloads++;
}

void Storage::prepareHost()
{
    if (!side_ || sideLost_ || !side_->needsPreparing())
        return;
    try {
        context_->run(Job::of<&DeviceSide::prepareHost>(side_), owner_->timeout());
        followSide();
    } catch (const DeviceError &) {
        sideLost_ = true; // The host's bytes are good, and the writer can do without a device.
    }
}

void Storage::followSide()
{
    host_ = side_->host();
    if (block_ && host_ != block_->data())
        block_.reset();
}

void Storage::resetToHost()
{
    block_ = std::make_shared<HostBlock>(size_);
    host_ = block_->data();
    retireSide();
    sideLost_ = false;
}

void Storage::retireSide()
{
    if (side_)
        context_->retire(Job::of<&DeviceSide::release>(std::move(side_)), owner_->timeout());
    context_.reset();
}

Storage::Loan::Loan(Storage &storage, const std::shared_ptr<Context> &context, Access access)
    : access_(access)
{
    std::unique_lock lock(storage.mutex_);
    const bool elsewhere = storage.context_ && storage.context_ != context;
    const bool mapped = storage.readers_ + storage.writers_ > 0;
    if (elsewhere || storage.sideLost_ || (access == Access::Write && mapped))
        return;

    if (!storage.side_) {
        storage.side_ = DeviceSide::create(context->device().memory, storage.block_);
        storage.context_ = context;
    }
    storage_ = &storage;
    lock_ = std::move(lock);
}

void Storage::Loan::complete()
{
    if (needsUpload() && isDiscrete(*storage_->context_))
        storage_->owner_->uploads++;
    // Whoever keeps a writable map open can write again without telling.
    storage_->deviceCurrent_ = storage_->writers_ == 0;
    if (access_ == Access::Write)
        storage_->hostCurrent_ = false;
}

} // namespace clvideo::opencl
