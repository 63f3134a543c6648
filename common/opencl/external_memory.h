// SPDX-License-Identifier: LGPL-2.1-or-later
// Memory that is not ours, and its use in place by a device.
#pragma once

#include "dmabuf/buffer.h"
#include "opencl/job_executor.h"
#include "opencl/route.h"

#include <condition_variable>
#include <vector>

namespace clvideo::opencl {

class Context;

// The memory itself: either a dmabuf or a range of addresses.
struct ImportSource {
    std::shared_ptr<dmabuf::Buffer> dmabuf;
    // Memory that is not a dmabuf must be writable, start on a page, and never move.
    uint8_t *address = nullptr;
    size_t size = 0;
};

// An ImportSource as one device sees it. Methods that take a Queue run on a QueueThread.
class Import {
public:
    // These are the bytes that one launch uses.
    struct Use {
        Access access;
        size_t offset;
        size_t size;
    };

    virtual ~Import() = default;

    virtual BufferHandle buffer() const = 0;
    // These two calls surround the kernels, also those that fail.
    virtual void acquire(Queue &queue, const Use &use) = 0;
    virtual void giveBack(Queue &queue, const Use &use) = 0;
    virtual void release(Queue &queue) = 0;

    Route route = Route::None;
};

// An ImportSource and its imports, which last as long as this object. Any thread may use it.
class ExternalMemory {
public:
    class Lease;

    explicit ExternalMemory(ImportSource source) : source_(std::move(source)) {}
    ExternalMemory(const ExternalMemory &) = delete;
    ExternalMemory &operator=(const ExternalMemory &) = delete;
    ~ExternalMemory()
    {
        for (Attempt &attempt : attempts_)
            attempt.retire();
    }

    const ImportSource &source() const { return source_; }

private:
    // Each context tries to import the memory once.
    struct Attempt {
        std::shared_ptr<JobExecutor> context;
        Timeout timeout;
        std::shared_ptr<Import> import; // This is null if no route worked.
        int sharedLeases = 0;
        bool exclusiveLease = false;

        void retire()
        {
            if (import)
                context->retire(Job::of<&Import::release>(std::move(import)), timeout);
        }
    };

    const ImportSource source_;
    std::mutex mutex_;
    std::condition_variable leaseEnded_;
    std::vector<Attempt> attempts_;
};

// The right to use an ExternalMemory in one launch. Any thread may end it. A device may not acquire
// memory twice, so shared leases acquire it for the first reader and give it back after the last.
class ExternalMemory::Lease {
public:
    // Imports the memory if this context has never tried. The lease is false if that cannot be
    // done. `shared` is as for Storage::Lease. Throws DeviceError.
    Lease(ExternalMemory &memory, const std::shared_ptr<Context> &context, Access access,
          bool shared, JobOptions options);
    Lease(const Lease &) = delete;
    Lease &operator=(const Lease &) = delete;
    ~Lease();

    explicit operator bool() const { return import_ != nullptr; }
    const std::shared_ptr<Import> &import() const { return import_; }
    // If this is true, the launch must call neither acquire() nor giveBack() on the import.
    bool shared() const { return shared_; }
    bool madeTheImport() const { return madeTheImport_; }

    // The launch has timed out, and keeps the import.
    void abandon();

private:
    void handOverWhole(bool acquiring);

    ExternalMemory &memory_;
    const JobOptions options_;
    size_t index_ = 0; // This is the lease's place in attempts_.
    bool shared_ = false;
    bool madeTheImport_ = false;
    std::shared_ptr<Import> import_;
};

} // namespace clvideo::opencl
