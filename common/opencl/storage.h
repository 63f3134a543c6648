// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "image/image.h"
#include "opencl/job_executor.h"

#include <condition_variable>
#include <memory>
#include <mutex>

namespace clvideo::opencl {

class Context;
class DeviceMemory;
class HostBlock;

// The bytes of one pool memory, and whether the host or the device has them. It starts as host
// memory, and gains device memory when a kernel first needs it, so one pool serves every backend.
// Any thread may use it.
class Storage {
public:
    class Lease;

    // The Storage calls its owner with its own lock held.
    class Owner {
    public:
        virtual ~Owner() = default;

        virtual Timeout timeout() const = 0;
        virtual void noteUpload() = 0;
        // A device's result has reached the host: by a download if `moved` is true, or by a map.
        virtual void noteFetch(trace::Clock::time_point start, bool moved,
                               trace::Duration time) = 0;
        // A result could not be fetched, and is lost.
        virtual void noteFault(const char *text) = 0;
    };

    // The owner must outlive the Storage.
    Storage(size_t size, Owner &owner);
    Storage(const Storage &) = delete;
    Storage &operator=(const Storage &) = delete;
    ~Storage();

    size_t size() const { return size_; }
    Timeout timeout() const { return owner_.timeout(); }

    // Throws DeviceError if the bytes are only on a device that cannot return them.
    uint8_t *map(Access access);
    void unmap(Access access);

    // Says that the contents no longer matter, so that nobody fetches them.
    void discard();
    // Returns a number that is new with each map for writing, and that no other Storage has. It is
    // 0 if the bytes can change without that, through a device or a writable map that is not one
    // of the caller's `ownMaps`.
    uint64_t revision(int ownMaps);
    // Returns whether a map would move no bytes.
    bool onHost();
    // Returns the context of the device memory, or null if there is none.
    std::shared_ptr<JobExecutor> context();

private:
    // Waits until no lease stands in the way of this kind of access.
    std::unique_lock<std::mutex> lockFor(Access access);
    void fetch(Access access);
    void prepareHost(Access access);
    trace::Stages runOnDevice(Job job);
    void updateHostPointer();
    void resetToHost(const uint8_t *contents = nullptr);
    void retireDeviceMemory();

    const size_t size_;
    Owner &owner_;

    // Jobs never take this lock, so a hung driver holds it for no longer than the timeout.
    std::mutex mutex_;
    std::condition_variable leaseEnded_;
    std::shared_ptr<HostBlock> block_;
    uint8_t *host_ = nullptr; // This is null while the driver's memory is not mapped.
    std::shared_ptr<JobExecutor> context_;
    std::shared_ptr<DeviceMemory> device_;
    bool hostCurrent_ = true;
    bool deviceCurrent_ = false;
    bool deviceLost_ = false; // The driver may still be using device_, or has broken it.
    bool blank_ = true;       // Nothing has been written since discard().
    uint64_t revision_ = 0;
    int hostReaders_ = 0;
    int hostWriters_ = 0;
    int sharedLeases_ = 0;
    bool exclusiveLease_ = false;
};

// The right to use a Storage in one launch. Any thread may end it.
//
// An exclusive lease makes everybody else wait, and the launch's own job prepares the memory. A
// shared lease lets other readers go on, and costs separate jobs to prepare and return the memory.
class Storage::Lease {
public:
    // The lease is false if the storage belongs to another context or cannot leave the host.
    // `shared` is for reading memory that others may want meanwhile. Throws DeviceError.
    Lease(Storage &storage, const std::shared_ptr<Context> &context, Access use, bool shared);
    Lease(const Lease &) = delete;
    Lease &operator=(const Lease &) = delete;
    ~Lease();

    explicit operator bool() const { return memory_ != nullptr; }
    const std::shared_ptr<DeviceMemory> &memory() const { return memory_; }
    // If this is true, the launch must call neither acquire() nor afterRead() on the memory.
    bool shared() const { return shared_; }
    bool needsUpload() const { return upload_; }

    // The launch has finished, or has timed out. One that merely failed needs neither call.
    void complete();
    void abandon();

private:
    void share();
    void noteDeviceIsCurrent();

    Storage &storage_;
    const Access access_; // This is Read or Write.
    bool shared_ = false;
    bool upload_ = false;
    std::shared_ptr<DeviceMemory> memory_;
};

} // namespace clvideo::opencl
