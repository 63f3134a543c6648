// SPDX-License-Identifier: LGPL-2.1-or-later
// These buffers import external memory. The device keeps a separate copy of the bytes, which is
// synchronised only where the import route's specification guarantees it.
#pragma once

#include "opencl/cl.h"

namespace clvideo::test::imports {

// With this Vivante flag, a kernel sees host memory without any map or transfer command.
constexpr cl_mem_flags kUncachedHostMemory = 1 << 28;
void addUncached(cl_mem buffer, void *host, size_t size, cl_mem_flags flags);

// For buffers that are not imported, these functions do nothing and report success.
bool admitToTransfer(cl_mem buffer);
bool beforeKernel(cl_command_queue queue, cl_mem buffer);
void afterKernel(cl_command_queue queue, cl_mem buffer);
void forget(cl_mem buffer);

} // namespace clvideo::test::imports
