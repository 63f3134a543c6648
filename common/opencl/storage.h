// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "image/image.h"
#include "opencl/element_counters.h"
#include "opencl/job_executor.h"

#include <memory>
#include <mutex>

namespace clvideo::opencl {

class Context;
class DeviceMemory;
class HostBlock;

// The bytes of one pool memory, and where they are current. It starts as host memory, and gains a
// device side when a kernel first needs it: so one pool serves every backend. Thread-safe.
class Storage {
public:
    class Lease;

    Storage(size_t size, std::shared_ptr<ElementCounters> owner);
    Storage(const Storage &) = delete;
    Storage &operator=(const Storage &) = delete;
    ~Storage();

    size_t size() const { return size_; }

    // Throws DeviceError if the bytes are only on a device that cannot return them.
    uint8_t *map(Access access);
    void unmap(Access access);

    // The contents no longer matter, so nobody need fetch them.
    void discard();
    // Whether a map would move no bytes.
    bool onHost();

    // That of its device side, if it has one.
    std::shared_ptr<JobExecutor> context();
    Timeout timeout() const { return owner_->timeout(); }

    // What elements learn of their neighbours. The contents are now a result of the owner's:
    void markAsOutput(uint64_t timestamp);
    // the owner, for as long as that is so, else null;
    const ElementCounters *maker();
    // and someone who is none of our elements has mapped it.
    void noteOutsideMap(Access access);

private:
    void fetch(Access access);
    void prepareHost(Access access);
    trace::Stages runOnSide(Job job);
    void followSide();
    void resetToHost(const uint8_t *contents = nullptr);
    void retireSide();

    const size_t size_;
    const std::shared_ptr<ElementCounters> owner_;

    // Lanes never take this lock, so a hung driver holds it for no longer than the timeout.
    std::mutex mutex_;
    std::shared_ptr<HostBlock> block_;
    uint8_t *host_ = nullptr; // Null while the driver's memory is not mapped.
    std::shared_ptr<JobExecutor> context_;
    std::shared_ptr<DeviceMemory> side_;
    bool hostCurrent_ = true;
    bool deviceCurrent_ = false;
    bool sideLost_ = false; // The driver may still be using side_, or has broken it.
    bool blank_ = true;     // Nothing has been written since discard().
    bool output_ = false;
    uint64_t timestamp_ = UINT64_MAX;
    bool mappedOutside_ = false;
    int readers_ = 0;
    int writers_ = 0;
};

// A Storage's use by one launch, during which nobody else can map or borrow it.
class Storage::Lease {
public:
    Lease() = default;
    // The lease is empty if the storage belongs to another context or cannot leave the host.
    // Access::Write means that the launch replaces the contents. Throws DeviceError.
    Lease(Storage &storage, const std::shared_ptr<Context> &context, Access access);

    explicit operator bool() const { return storage_ != nullptr; }
    const std::shared_ptr<DeviceMemory> &side() const { return storage_->side_; }
    bool needsUpload() const { return access_ == Access::Read && !storage_->deviceCurrent_; }

    // The launch has finished, or has timed out. One that merely failed needs neither call.
    void complete();
    void abandon() { storage_->sideLost_ = true; }

private:
    Storage *storage_ = nullptr;
    Access access_ = Access::Read;
    std::unique_lock<std::mutex> lock_;
};

} // namespace clvideo::opencl
