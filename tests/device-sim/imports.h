// SPDX-License-Identifier: LGPL-2.1-or-later
// Buffers that stand for someone else's memory. The device's bytes lie apart from that memory, and
// cross only where the route's specification promises that they do.
#pragma once

#include "opencl/cl.h"

namespace clvideo::test::imports {

// Vivante's: the kernel sees the host's memory with no command in between.
constexpr cl_mem_flags kUncachedHostMemory = 1 << 28;
void addUncached(cl_mem buffer, void *host, size_t size, cl_mem_flags flags);

// These do nothing, and agree, for other buffers.
bool admitToTransfer(cl_mem buffer);
bool beforeKernel(cl_command_queue queue, cl_mem buffer);
void afterKernel(cl_command_queue queue, cl_mem buffer);
void forget(cl_mem buffer);

} // namespace clvideo::test::imports
