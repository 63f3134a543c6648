// SPDX-License-Identifier: LGPL-2.1-or-later
#include "base/log.h"
#include "opencl/context.h"
#include "opencl/device_memory.h"
#include "opencl/storage.h"

namespace clvideo::opencl {

Storage::Lease::Lease(Storage &storage, const std::shared_ptr<Context> &context, Access use,
                      bool shared)
    : storage_(storage), access_(use == Access::Read ? use : Access::Write)
{
    const Access access = access_;
    const std::unique_lock lock = storage.lockFor(access);
    const bool elsewhere = storage.context_ && storage.context_ != context;
    const bool mapped = storage.hostReaders_ + storage.hostWriters_ > 0;
    if (elsewhere || storage.deviceLost_ || (access == Access::Write && mapped))
        return;

    if (!storage.device_) {
        CLVIDEO_LOG(Allocation, "a pool memory of %zu bytes gains device memory", storage.size_);
        storage.device_ = DeviceMemory::create(context->device(), storage.block_);
        storage.context_ = context;
    }
    DeviceMemory &memory = *storage.device_;
    memory.intend(access);
    if (access == Access::Read && memory.needsHandingOver()) {
        if (mapped)
            return;
        storage.runOnDevice(Job::of<&DeviceMemory::handOver>(storage.device_));
    } else if (access == Access::Write && memory.hostIsMapping()) {
        storage.host_ = nullptr;
        storage.block_.reset();
    }

    upload_ = use != Access::Write && !storage.deviceCurrent_;
    // If the launch fails, the device's copy may be half changed.
    if (use == Access::Modify && storage.hostCurrent_)
        storage.deviceCurrent_ = false;
    if (access == Access::Read && (shared || storage.sharedLeases_ > 0))
        share();
    else
        storage.exclusiveLease_ = true;
    memory_ = storage.device_;
}

void Storage::Lease::share()
{
    if (storage_.sharedLeases_ == 0) {
        if (storage_.device_->needsAcquiring(upload_))
            storage_.runOnDevice(DeviceMemory::acquireJob(storage_.device_, upload_));
        noteDeviceIsCurrent();
    }
    storage_.sharedLeases_++;
    shared_ = true;
}

Storage::Lease::~Lease()
{
    if (!memory_)
        return;
    const std::lock_guard lock(storage_.mutex_);
    try {
        if (!shared_)
            storage_.exclusiveLease_ = false;
        else if (--storage_.sharedLeases_ == 0 && !storage_.deviceLost_ &&
                 memory_->needsAfterRead())
            storage_.runOnDevice(Job::of<&DeviceMemory::afterRead>(memory_));
    } catch (const std::exception &) {
        // The next launch finds that the device has failed.
    }
    storage_.leaseEnded_.notify_all();
}

void Storage::Lease::noteDeviceIsCurrent()
{
    if (upload_ && storage_.device_->transfers())
        storage_.owner_.noteUpload();
    // Whoever keeps a writable map open can write again without telling us.
    storage_.deviceCurrent_ = storage_.hostWriters_ == 0;
}

void Storage::Lease::complete()
{
    if (shared_)
        return;
    const std::lock_guard lock(storage_.mutex_);
    noteDeviceIsCurrent();
    if (access_ == Access::Write)
        storage_.hostCurrent_ = storage_.blank_ = false;
}

void Storage::Lease::abandon()
{
    const std::lock_guard lock(storage_.mutex_);
    storage_.deviceLost_ = true;
}

} // namespace clvideo::opencl
