// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "opencl/queue.h"

namespace clvideo::opencl {

// A device's functions for importing dmabufs, or null. They are newer than OpenCL 1.1, so they are
// neither linked nor taken from its headers.
struct ImportCalls {
    static constexpr cl_uint kImportHandleTypes = 0x204F;
    static constexpr cl_uint kDmabufHandle = 0x2067;
    static constexpr intptr_t kArmImportType = 0x40B2;
    static constexpr intptr_t kArmDmabuf = 0x40B4;

    static ImportCalls of(const cl::Platform &platform, const cl::Device &device);

    // These three are from cl_khr_external_memory. If the first is set, the others are too.
    cl_mem(CL_API_CALL *createWithProperties)(cl_context, const cl_ulong *, cl_mem_flags, size_t,
                                              void *, cl_int *) = nullptr;
    Queue::HandOver acquire = nullptr;
    Queue::HandOver release = nullptr;

    cl_mem(CL_API_CALL *importArm)(cl_context, cl_mem_flags, const intptr_t *, void *, size_t,
                                   cl_int *) = nullptr;
};

} // namespace clvideo::opencl
