// SPDX-License-Identifier: LGPL-2.1-or-later
// A GstAllocator whose memory maps like system memory, and can stay on an OpenCL device.
#pragma once

#include "base/ref.h"
#include "schedule/pool_memory.h"

namespace clvideo {

// Transfers of its memories are counted for `owner`, whoever causes them.
Ref<GstAllocator> newAllocator(std::shared_ptr<ElementRun> owner);

// Until this call, the allocator keeps a few freed memories for reuse.
void stopRecycling(GstAllocator *allocator);

// This map flag is only for our memory. It marks a map by our CPU path, which would not have been
// needed if that element ran on the device.
constexpr int kMapForCpuPath = GST_MAP_FLAG_LAST;

// Returns null for memory that is not ours.
PoolMemory *poolMemoryOf(GstMemory *memory);

// Says that the buffer, which the caller alone holds, is about to be filled anew.
void discardContents(GstBuffer *buffer);

} // namespace clvideo
