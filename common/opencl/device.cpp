// SPDX-License-Identifier: LGPL-2.1-or-later
#include "opencl/device.h"

#include "base/background.h"
#include "opencl/error.h"
#include "opencl/ti_start_up.h"

#include <algorithm>
#include <cstdlib>
#include <mutex>

namespace clvideo::opencl {
namespace {

std::string environment(const char *name)
{
    const char *value = std::getenv(name);
    return value ? value : "";
}

// Not std::tolower, which follows the locale.
std::string asciiLower(std::string text)
{
    for (char &c : text) {
        if (c >= 'A' && c <= 'Z')
            c = static_cast<char>(c - 'A' + 'a');
    }
    return text;
}

Device describe(const cl::Platform &platform, const cl::Device &handle, std::string index)
{
    Device device;
    device.handle = handle;
    device.index = std::move(index);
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
    // PoCL generates a kernel's machine code once it knows the work-group size.
    if (platform.getInfo<CL_PLATFORM_NAME>() == "Portable Computing Language")
        device.firstLaunchAllowance = std::chrono::seconds(30);
    return device;
}

bool matches(const Device &device, const std::string &selector)
{
    // TI's DSP sets a second bit beside its type.
    if (selector == "gpu")
        return (device.type & CL_DEVICE_TYPE_GPU) != 0;
    if (selector == "accelerator")
        return (device.type & CL_DEVICE_TYPE_ACCELERATOR) != 0;
    if (selector == "cpu")
        return (device.type & CL_DEVICE_TYPE_CPU) != 0;
    return device.index == selector || asciiLower(device.name).find(selector) != std::string::npos;
}

Device withMemory(Device device, const std::string &wish)
{
    if (!wish.empty() && wish != "shared" && wish != "discrete")
        throw DeviceError("GST_CLVIDEO_MEMORY is \"" + wish + "\"; use shared or discrete");
    if (wish == "discrete")
        device.memory = MemoryStrategy::Discrete;
    else if (wish == "shared" && device.memory == MemoryStrategy::Discrete)
        device.memory = MemoryStrategy::Shared;
    return device;
}

} // namespace

std::vector<Device> listDevices(const CancelCheck &checkpoint)
{
    // PoCL 3 reports no devices to a thread that asks while another is starting it.
    static std::mutex startUp;
    const std::unique_lock lock = lockOrGiveUp(startUp, checkpoint);
    const TiStartUp ti;

    std::vector<cl::Platform> platforms;
    try {
        cl::Platform::get(&platforms);
    } catch (const cl::Error &) {
        return {}; // This is how the loader says that no driver is installed.
    }

    std::vector<Device> devices;
    for (size_t p = 0; p < platforms.size(); p++) {
        try {
            std::vector<cl::Device> handles;
            platforms[p].getDevices(CL_DEVICE_TYPE_ALL, &handles);
            for (size_t d = 0; d < handles.size(); d++) {
                devices.push_back(describe(platforms[p], handles[d],
                                           std::to_string(p) + ":" + std::to_string(d)));
            }
        } catch (const cl::Error &) {
            continue; // A driver without its hardware must not hide the others.
        }
    }
    static std::once_flag first;
    std::call_once(first, background::guardHandlersSoFar);
    return devices;
}

const Device &selectDevice(const std::vector<Device> &devices, const std::string &selector)
{
    if (devices.empty()) {
        throw NoDevice("No OpenCL device was found. Install the OpenCL driver of your GPU or DSP "
                       "(or pocl-opencl-icd), and check that clinfo lists it");
    }

    const std::vector<std::string> wishes =
        selector.empty() ? std::vector<std::string>{"gpu", "accelerator", "cpu"}
                         : std::vector<std::string>{asciiLower(selector)};
    for (const std::string &wish : wishes) {
        const auto found = std::find_if(devices.begin(), devices.end(), [&](const Device &device) {
            return matches(device, wish);
        });
        if (found != devices.end())
            return *found;
    }

    std::string message = "No OpenCL device matches \"" + selector + "\". This machine has";
    for (const Device &device : devices)
        message += (&device == &devices.front() ? " " : ", ") + device.index + " " + device.name;
    throw DeviceError(message);
}

DeviceSelector::DeviceSelector(const std::string &named)
    : selector(named.empty() ? environment("GST_CLVIDEO_DEVICE") : named),
      memory(environment("GST_CLVIDEO_MEMORY"))
{
}

Device findDevice(const DeviceSelector &wish, const CancelCheck &checkpoint)
{
    return withMemory(selectDevice(listDevices(checkpoint), wish.selector), wish.memory);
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
