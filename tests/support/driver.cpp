// SPDX-License-Identifier: LGPL-2.1-or-later
#include "support/driver.h"

#include "opencl/cl.h"

#include <dlfcn.h>

namespace clvideo::test {

Driver &driver()
{
    static Driver instance;
    return instance;
}

void Driver::reset()
{
    const std::lock_guard lock(mutex_);
    for (std::atomic<int> *count :
         {&platformQueries, &builds, &buffers, &launches, &writes, &reads})
        *count = 0;
    for (std::atomic<Fault> *fault : {&onBuild, &onAllocate, &onLaunch, &onRead})
        *fault = Fault::None;
    hidePlatforms = false;
    maxAllocation = 0;
    maxWorkGroup = 0;
    released_.notify_all();
}

bool Driver::admit(const std::atomic<Fault> &fault)
{
    std::unique_lock lock(mutex_);
    released_.wait(lock, [&] { return fault != Fault::Hang; });
    return fault == Fault::None;
}

} // namespace clvideo::test

using clvideo::test::driver;

#define REAL(function) reinterpret_cast<decltype(&(function))>(dlsym(RTLD_NEXT, #function))

// OpenCL's headers name these parameters otherwise.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

cl_int clGetPlatformIDs(cl_uint capacity, cl_platform_id *platforms, cl_uint *count)
{
    driver().platformQueries++;
    return driver().hidePlatforms ? CL_PLATFORM_NOT_FOUND_KHR
                                  : REAL(clGetPlatformIDs)(capacity, platforms, count);
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t size, void *value,
                       size_t *needed)
{
    const cl_int result = REAL(clGetDeviceInfo)(device, name, size, value, needed);
    if (name == CL_DEVICE_MAX_MEM_ALLOC_SIZE && value && driver().maxAllocation != 0)
        *static_cast<cl_ulong *>(value) = driver().maxAllocation;
    return result;
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device,
                                cl_kernel_work_group_info name, size_t size, void *value,
                                size_t *needed)
{
    const cl_int result = REAL(clGetKernelWorkGroupInfo)(kernel, device, name, size, value, needed);
    if (name == CL_KERNEL_WORK_GROUP_SIZE && value && driver().maxWorkGroup != 0)
        *static_cast<size_t *>(value) = driver().maxWorkGroup;
    return result;
}

cl_context clCreateContext(const cl_context_properties *properties, cl_uint count,
                           const cl_device_id *devices,
                           void(CL_CALLBACK *notify)(const char *, const void *, size_t, void *),
                           void *data, cl_int *error)
{
    // PoCL unloads its compiler with the last context, and takes a second to load it again.
    [[maybe_unused]] static cl_context kept =
        REAL(clCreateContext)(properties, count, devices, nullptr, nullptr, nullptr);
    return REAL(clCreateContext)(properties, count, devices, notify, data, error);
}

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id *devices,
                      const char *options, void(CL_CALLBACK *notify)(cl_program, void *),
                      void *data)
{
    driver().builds++;
    // The product leaves the language to the driver. Here it must be the oldest that we promise.
    std::string strict = std::string(options ? options : "") + " -cl-std=CL1.1 -Werror";
    if (!driver().admit(driver().onBuild))
        strict += " -Dget_global_id=sabotaged";
    return REAL(clBuildProgram)(program, count, devices, strict.c_str(), notify, data);
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host,
                      cl_int *error)
{
    driver().buffers++;
    if (driver().admit(driver().onAllocate))
        return REAL(clCreateBuffer)(context, flags, size, host, error);
    *error = CL_MEM_OBJECT_ALLOCATION_FAILURE;
    return nullptr;
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t *offset, const size_t *global, const size_t *local,
                              cl_uint waits, const cl_event *waitList, cl_event *event)
{
    if (!driver().admit(driver().onLaunch))
        return CL_OUT_OF_RESOURCES;
    if (driver().maxWorkGroup != 0 && local[0] * local[1] > driver().maxWorkGroup)
        return CL_INVALID_WORK_GROUP_SIZE;
    driver().launches++;
    return REAL(clEnqueueNDRangeKernel)(queue, kernel, dimensions, offset, global, local, waits,
                                        waitList, event);
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                            size_t size, const void *from, cl_uint waits, const cl_event *waitList,
                            cl_event *event)
{
    driver().writes++;
    return REAL(clEnqueueWriteBuffer)(queue, buffer, blocking, offset, size, from, waits, waitList,
                                      event);
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                           size_t size, void *to, cl_uint waits, const cl_event *waitList,
                           cl_event *event)
{
    if (!driver().admit(driver().onRead))
        return CL_OUT_OF_RESOURCES;
    driver().reads++;
    return REAL(clEnqueueReadBuffer)(queue, buffer, blocking, offset, size, to, waits, waitList,
                                     event);
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
