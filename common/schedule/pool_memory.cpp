// SPDX-License-Identifier: LGPL-2.1-or-later
#include "schedule/pool_memory.h"

namespace clvideo {

void PoolMemory::markAsOutput(uint64_t timestamp)
{
    timestamp_ = timestamp;
    mappedOutside_ = false;
    isOutput_ = true;
}

void PoolMemory::discard()
{
    isOutput_ = false;
    storage_.discard();
}

void PoolMemory::noteOutsideMap(Access access)
{
    if (isOutput_ && !mappedOutside_.exchange(true))
        owner_->output.mappedOutside++;
    if (access == Access::Write)
        isOutput_ = false;
}

void PoolMemory::noteFetch(trace::Clock::time_point start, bool moved, trace::Duration time)
{
    owner_->transfers.downloads += moved ? 1 : 0;
    if (const auto listener = owner_->trial ? nullptr : trace::listener())
        listener->fetch({owner_->name.c_str(), timestamp_, start}, moved, time);
}

} // namespace clvideo
