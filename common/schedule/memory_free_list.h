// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "schedule/pool_memory.h"

#include <array>
#include <utility>

namespace clvideo {

// Keeps a few freed memories for reuse. A pool throws away any buffer whose memory is still shared,
// as it is after a tee, and would otherwise allocate for every frame. Any thread may use it.
class MemoryFreeList {
public:
    // Returns null if there is none of this size. Other sizes are from other caps, and are freed.
    std::shared_ptr<PoolMemory> take(size_t size)
    {
        while (std::shared_ptr<PoolMemory> memory = pop()) {
            if (memory->storage().size() == size) {
                memory->discard();
                return memory;
            }
        }
        return nullptr;
    }

    void offer(std::shared_ptr<PoolMemory> memory)
    {
        const std::lock_guard lock(mutex_);
        if (open_ && count_ < kept_.size())
            kept_[count_++].swap(memory);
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
    std::shared_ptr<PoolMemory> pop()
    {
        const std::lock_guard lock(mutex_);
        return count_ == 0 ? nullptr : std::move(kept_[--count_]);
    }

    std::mutex mutex_;
    std::array<std::shared_ptr<PoolMemory>, 4> kept_;
    size_t count_ = 0;
    bool open_ = true;
};

} // namespace clvideo
