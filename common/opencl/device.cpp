// SPDX-License-Identifier: LGPL-2.1-or-later
#include "opencl/device.h"

#include "base/process.h"
#include "base/shortage.h"
#include "opencl/fork.h"
#include "opencl/ti_start_up.h"

#include <mutex>

namespace clvideo::opencl {
namespace {

Device describe(const cl::Platform &platform, const cl::Device &handle, std::string index)
{
    Device device;
    device.handle = handle;
    device.index = std::move(index);
    device.platform = platform.getInfo<CL_PLATFORM_NAME>();
    device.name = handle.getInfo<CL_DEVICE_NAME>();
    device.vendor = handle.getInfo<CL_DEVICE_VENDOR>();
    device.identity =
        device.vendor + "\n" + device.name + "\n" + handle.getInfo<CL_DEVICE_VERSION>() + "\n" +
        handle.getInfo<CL_DRIVER_VERSION>() + "\n" + platform.getInfo<CL_PLATFORM_VERSION>();
    device.fullProfile = handle.getInfo<CL_DEVICE_PROFILE>() == "FULL_PROFILE";
    device.type = handle.getInfo<CL_DEVICE_TYPE>();
    device.maxAllocation = handle.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>();
    device.computeUnits = handle.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>();
    if (handle.getInfo<CL_DEVICE_EXTENSIONS>().find("cl_nv_device_attribute_query") !=
        std::string::npos)
        device.ptxGeneration =
            static_cast<int>(handle.getInfo<CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV>());

    device.imports = ImportCalls::of(platform, handle);

    cl_bool sharesRam = CL_FALSE;
    handle.getInfo(CL_DEVICE_HOST_UNIFIED_MEMORY, &sharesRam);
    device.sharesRam = sharesRam != CL_FALSE;
    device.profile = &profileFor(device);
    device.memory = device.profile->memory;
    device.shortKernels =
        device.profile->shortKernels || handle.getInfo<CL_DEVICE_MAX_PARAMETER_SIZE>() < 512;
    // PoCL and Mesa's llvmpipe generate a kernel's machine code in its first launch.
    const bool pocl = platform.getInfo<CL_PLATFORM_VENDOR>() == "The pocl project";
    device.compilesBinaries = pocl || !device.profile->machineCode;
    if (pocl || (device.platform == kRusticl && device.isHostCpu()))
        device.firstLaunchAllowance = std::chrono::seconds(30);
    return device;
}

// PoCL 3 reports no devices to a thread that asks while another is starting it.
struct DriverStartUp {
    std::mutex mutex;
};

// A loader without a driver, and a driver without its hardware, answer with many other codes.
bool isExhaustion(const cl::Error &error)
{
    return error.err() == CL_OUT_OF_HOST_MEMORY || error.err() == CL_OUT_OF_RESOURCES;
}

// Keeps the last failure that is not just the absence of a device.
std::vector<Device> askDrivers(std::string &failure)
{
    std::vector<cl::Platform> platforms;
    try {
        cl::Platform::get(&platforms);
    } catch (const cl::Error &error) {
        if (isExhaustion(error))
            failure = describeFailure(error.what(), error.err());
        return {};
    }

    std::vector<Device> devices;
    for (size_t p = 0; p < platforms.size(); p++) {
        std::vector<cl::Device> handles;
        try {
            platforms[p].getDevices(CL_DEVICE_TYPE_ALL, &handles);
            for (size_t d = 0; d < handles.size(); d++) {
                devices.push_back(describe(platforms[p], handles[d],
                                           std::to_string(p) + ":" + std::to_string(d)));
            }
        } catch (const cl::Error &error) {
            // A driver that fails must not hide the others.
            if (isExhaustion(error) || !handles.empty())
                failure = describeFailure(error.what(), error.err());
        }
    }
    return devices;
}

} // namespace

Device withMemory(Device device, const std::string &strategy)
{
    if (!strategy.empty() && strategy != "shared" && strategy != "discrete")
        throw DeviceError("GST_CLVIDEO_MEMORY is \"" + strategy + "\"; use shared or discrete");
    if (strategy == "discrete")
        device.memory = MemoryStrategy::Discrete;
    else if (strategy == "shared" && device.memory == MemoryStrategy::Discrete)
        device.memory = MemoryStrategy::Shared;
    return device;
}

std::vector<Device> listDevices(const CancelCheck &cancelled)
{
    const std::unique_lock lock =
        lockUnlessCancelled(processWide<DriverStartUp>().mutex, cancelled);
    if (!lock)
        return {};
    if (const std::string obstacle = tiObstacle(); !obstacle.empty())
        throw DeviceError(obstacle);
    noteDriverUse();

    std::string failure;
    std::vector<Device> devices = askDrivers(failure);
    // The loader leaves out a driver that it cannot load, and does not say why.
    if (devices.empty() && failure.empty())
        failure = describeShortage();
    if (devices.empty() && !failure.empty())
        throw DeviceError("No OpenCL driver could be started. " + failure);
    return devices;
}

std::string adviceOnHiddenGpus()
try {
    std::vector<cl::Platform> platforms;
    cl::Platform::get(&platforms);
    for (const cl::Platform &platform : platforms) {
        cl_uint gpus = 0;
        clGetDeviceIDs(platform(), CL_DEVICE_TYPE_GPU, 0, nullptr, &gpus);
        if (gpus == 0 && platform.getInfo<CL_PLATFORM_NAME>() == kRusticl) {
            return "Mesa's OpenCL is installed, but shows a GPU only if the environment variable "
                   "RUSTICL_ENABLE names its driver: panfrost for a Mali, v3d for a Raspberry Pi, "
                   "freedreno for an Adreno, iris for Intel, or radeonsi for AMD";
        }
    }
    return "";
} catch (const cl::Error &) {
    return "";
}

const Device &selectDevice(const std::vector<Device> &devices, const std::string &selector,
                           const std::string &advice)
{
    return devices[selectDevice(std::vector<Traits>(devices.begin(), devices.end()), selector,
                                advice)];
}

Device findDevice(const DeviceSelector &choice)
{
    return withMemory(selectDevice(listDevices(), choice.selector), choice.memory);
}

Device deviceOf(cl_context context, cl_device_id handle)
try {
    for (const cl::Device &device : cl::Context(context, true).getInfo<CL_CONTEXT_DEVICES>()) {
        if (!handle || device() == handle) {
            const cl::Platform platform(device.getInfo<CL_DEVICE_PLATFORM>());
            return withMemory(describe(platform, device, ""), DeviceSelector("").memory);
        }
    }
    throw DeviceError("The OpenCL device is not one of the context's");
} catch (const cl::Error &error) {
    throw DeviceError(describeFailure(error.what(), error.err()));
}

} // namespace clvideo::opencl
