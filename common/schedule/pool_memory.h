// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "opencl/storage.h"
#include "schedule/element_run.h"

namespace clvideo {

// One memory of an element's pool. It counts and traces its Storage's transfers for that element,
// and tells the elements downstream whose output they have got. Any thread may use it.
class PoolMemory final : private opencl::Storage::Owner {
public:
    PoolMemory(size_t size, std::shared_ptr<ElementRun> owner)
        : owner_(std::move(owner)), storage_(size, *this)
    {
    }

    opencl::Storage &storage() { return storage_; }

    // Says that the contents are the owner's output for the frame with this PTS.
    void markAsOutput(uint64_t timestamp);
    // Says that the contents no longer matter.
    void discard();
    // Says that someone other than our elements is about to map the memory.
    void noteOutsideMap(Access access);
    // Identifies the owner while the contents are its output, and is null otherwise.
    const OutputUsage *producer() const { return isOutput_ ? &owner_->output : nullptr; }

private:
    opencl::Timeout timeout() const override { return owner_->timeout; }
    void noteUpload() override { owner_->transfers.uploads++; }
    void noteFetch(trace::Clock::time_point start, bool moved, trace::Duration time) override;
    void noteFault(const char *text) override { owner_->fault.report(text); }

    const std::shared_ptr<ElementRun> owner_;
    std::atomic<bool> isOutput_{false};
    std::atomic<bool> mappedOutside_{false};
    std::atomic<uint64_t> timestamp_{UINT64_MAX};
    opencl::Storage storage_;
};

} // namespace clvideo
