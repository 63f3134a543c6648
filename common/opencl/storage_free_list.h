// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "opencl/storage.h"

#include <array>
#include <utility>

namespace clvideo::opencl {

// Freed storage that waits for reuse. A pool throws away any buffer whose memory is still shared,
// as it is after a tee, and would otherwise allocate for every frame. Thread-safe.
class StorageFreeList {
public:
    // Null if there is none of this size. Those of other sizes are from other caps, and go.
    std::shared_ptr<Storage> take(size_t size)
    {
        while (std::shared_ptr<Storage> storage = pop()) {
            if (storage->size() == size) {
                storage->discard();
                return storage;
            }
        }
        return nullptr;
    }

    void offer(std::shared_ptr<Storage> storage)
    {
        const std::lock_guard lock(mutex_);
        if (open_ && count_ < kept_.size())
            kept_[count_++].swap(storage);
    }

    // Frees them all, and takes no more.
    void close()
    {
        {
            const std::lock_guard lock(mutex_);
            open_ = false;
        }
        while (pop())
            continue;
    }

private:
    // Freeing may wait for a device, so it happens outside the lock.
    std::shared_ptr<Storage> pop()
    {
        const std::lock_guard lock(mutex_);
        return count_ == 0 ? nullptr : std::move(kept_[--count_]);
    }

    std::mutex mutex_;
    std::array<std::shared_ptr<Storage>, 4> kept_;
    size_t count_ = 0;
    bool open_ = true;
};

} // namespace clvideo::opencl
