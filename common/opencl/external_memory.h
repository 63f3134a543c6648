// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "dmabuf/buffer.h"
#include "opencl/element_counters.h"
#include "opencl/job_executor.h"
#include "opencl/route.h"

#include <vector>

namespace clvideo::opencl {

class Context;

// Someone else's memory, which a device might use in place.
struct Source {
    std::shared_ptr<dmabuf::Buffer> dmabuf;
    uint8_t *address = nullptr; // For other memory. It is writable, on a page, and does not move.
    size_t size = 0;
};

// A Source as one device has it. Methods that take a Queue run on a lane.
class Import {
public:
    // The bytes that one launch uses.
    struct Use {
        Access access;
        size_t offset;
        size_t size;
    };

    virtual ~Import() = default;

    virtual BufferHandle buffer() const = 0;
    // These two surround the kernels, also those that fail.
    virtual void acquire(Queue &queue, const Use &use) = 0;
    virtual void giveBack(Queue &queue, const Use &use) = 0;
    virtual void release(Queue &queue) = 0;

    Route route = Route::None;
};

// A Source and its imports, which last for as long as its owner keeps it. Thread-safe.
class ExternalMemory {
public:
    class Lease;

    explicit ExternalMemory(Source source) : source_(std::move(source)) {}
    ExternalMemory(const ExternalMemory &) = delete;
    ExternalMemory &operator=(const ExternalMemory &) = delete;
    ~ExternalMemory()
    {
        for (Attempt &attempt : attempts_)
            attempt.retire();
    }

    const Source &source() const { return source_; }

private:
    struct Attempt {
        std::shared_ptr<JobExecutor> context;
        Timeout timeout;
        std::shared_ptr<Import> import; // Null if no route was open.

        void retire()
        {
            if (import)
                context->retire(Job::of<&Import::release>(std::move(import)), timeout);
        }
    };

    const Source source_;
    std::mutex mutex_;
    std::vector<Attempt> attempts_; // One for each context.
};

// A ExternalMemory's use by one launch. After a tee, others wait their turn: a device may not
// acquire what it has acquired.
class ExternalMemory::Lease {
public:
    Lease() = default;
    // Imports the memory if this context never tried. The lease is empty if that cannot be done.
    // Throws DeviceError.
    Lease(ExternalMemory &foreign, const std::shared_ptr<Context> &context, Access access,
          ElementCounters &importer);

    explicit operator bool() const { return foreign_ != nullptr; }
    const std::shared_ptr<Import> &import() const { return foreign_->attempts_[index_].import; }

    // The launch has timed out, and keeps the import.
    void abandon() { foreign_->attempts_[index_].import.reset(); }

private:
    ExternalMemory *foreign_ = nullptr;
    size_t index_ = 0;
    std::unique_lock<std::mutex> lock_;
};

} // namespace clvideo::opencl
