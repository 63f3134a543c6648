// SPDX-License-Identifier: LGPL-2.1-or-later
// A GstAllocator whose memory maps like system memory, and can stay on an OpenCL device.
#pragma once

#include "core/ref.h"
#include "opencl/storage.h"

namespace clvideo {

// Transfers of its memories count on `owner`, whoever sets them off.
Ref<GstAllocator> newAllocator(std::shared_ptr<opencl::ElementCounters> owner);

// Until this call, the allocator keeps a few freed memories for reuse.
void stopRecycling(GstAllocator *allocator);

// For maps of our memory alone: the CPU path makes this one, and a kernel would not have.
constexpr int kMapForCpuPath = GST_MAP_FLAG_LAST;

// Null for memory that is not ours.
opencl::Storage *storageOf(GstMemory *memory);

// Says that the buffer, which the caller alone holds, is about to be filled anew.
void discardContents(GstBuffer *buffer);

} // namespace clvideo
