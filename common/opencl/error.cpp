// SPDX-License-Identifier: LGPL-2.1-or-later
#include "opencl/error.h"

#include "opencl/cl.h"

namespace clvideo::opencl {
namespace {

// These are the codes that a correct program can meet.
const char *codeName(int code)
{
#define NAME(constant)                                                                             \
    case constant:                                                                                 \
        return #constant
    switch (code) {
        NAME(CL_DEVICE_NOT_AVAILABLE);
        NAME(CL_COMPILER_NOT_AVAILABLE);
        NAME(CL_MEM_OBJECT_ALLOCATION_FAILURE);
        NAME(CL_OUT_OF_RESOURCES);
        NAME(CL_OUT_OF_HOST_MEMORY);
        NAME(CL_BUILD_PROGRAM_FAILURE);
        NAME(CL_MAP_FAILURE);
        NAME(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
        NAME(CL_INVALID_COMMAND_QUEUE);
        NAME(CL_INVALID_WORK_GROUP_SIZE);
        NAME(CL_INVALID_BUFFER_SIZE);
    default:
        return "error";
    }
#undef NAME
}

} // namespace

std::string describeFailure(const char *call, int code)
{
    return std::string(call) + " failed: " + codeName(code) + " (" + std::to_string(code) + ")";
}

} // namespace clvideo::opencl
