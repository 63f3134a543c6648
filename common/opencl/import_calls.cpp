// SPDX-License-Identifier: LGPL-2.1-or-later
#include "opencl/import_calls.h"

#include <dlfcn.h>

#include <algorithm>

namespace clvideo::opencl {
namespace {

template <typename Function>
bool assign(Function &function, void *address)
{
    function = reinterpret_cast<Function>(address);
    return address != nullptr;
}

// The list of extensions is not reliable: Intel leaves this one out, and NVIDIA lists it for other
// handles.
bool listsDmabufHandles(const cl::Device &device)
{
    std::array<cl_uint, 32> types{};
    clGetDeviceInfo(device(), ImportCalls::kImportHandleTypes, sizeof types, types.data(), nullptr);
    return std::count(types.begin(), types.end(), ImportCalls::kDmabufHandle) != 0;
}

} // namespace

ImportCalls ImportCalls::of(const cl::Platform &platform, const cl::Device &device)
{
    void *(CL_API_CALL * find)(cl_platform_id, const char *) = nullptr;
    ImportCalls calls;
    if (!assign(find, dlsym(RTLD_DEFAULT, "clGetExtensionFunctionAddressForPlatform")))
        return calls;

    if (listsDmabufHandles(device) &&
        assign(calls.acquire, find(platform(), "clEnqueueAcquireExternalMemObjectsKHR")) &&
        assign(calls.release, find(platform(), "clEnqueueReleaseExternalMemObjectsKHR")))
        assign(calls.createWithProperties, dlsym(RTLD_DEFAULT, "clCreateBufferWithProperties"));
    if (device.getInfo<CL_DEVICE_EXTENSIONS>().find("cl_arm_import_memory_dma_buf") !=
        std::string::npos)
        assign(calls.importArm, find(platform(), "clImportMemoryARM"));
    return calls;
}

} // namespace clvideo::opencl
