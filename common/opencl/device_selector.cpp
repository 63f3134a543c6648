// SPDX-License-Identifier: LGPL-2.1-or-later
#include "opencl/device_selector.h"

#include <algorithm>
#include <cstdlib>

namespace clvideo::opencl {
namespace {

std::string environment(const char *name)
{
    const char *value = std::getenv(name);
    return value ? value : "";
}

// std::tolower would follow the locale.
std::string asciiLower(std::string text)
{
    for (char &c : text) {
        if (c >= 'A' && c <= 'Z')
            c = static_cast<char>(c - 'A' + 'a');
    }
    return text;
}

bool matches(const Traits &device, const std::string &selector)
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

std::string withAdvice(const std::string &message, const std::string &advice)
{
    return advice.empty() ? message : message + ". " + advice;
}

} // namespace

DeviceSelector::DeviceSelector(const std::string &named)
    : selector(named.empty() ? environment("GST_CLVIDEO_DEVICE") : named),
      memory(environment("GST_CLVIDEO_MEMORY"))
{
}

size_t selectDevice(const std::vector<Traits> &devices, const std::string &selector,
                    const std::string &advice)
{
    if (devices.empty())
        throw NoDevice(noDevice(advice).reason);

    const std::vector<std::string> choices =
        selector.empty() ? std::vector<std::string>{"gpu", "accelerator", "cpu"}
                         : std::vector<std::string>{asciiLower(selector)};
    for (const std::string &choice : choices) {
        const auto found = std::find_if(devices.begin(), devices.end(), [&](const Traits &device) {
            return matches(device, choice);
        });
        if (found != devices.end())
            return found - devices.begin();
    }

    std::string message = "No OpenCL device matches \"" + selector + "\". This machine has";
    for (const Traits &device : devices)
        message += (&device == &devices.front() ? " " : ", ") + device.index + " " + device.name;
    throw DeviceError(withAdvice(message, advice));
}

Unavailable noDevice(const std::string &advice)
{
    return {Unavailable::Cause::NoOpenCl,
            "No OpenCL device was found. " +
                (advice.empty() ? "Install the OpenCL driver of your GPU or DSP (or "
                                  "pocl-opencl-icd), and check that clinfo lists it"
                                : advice)};
}

Unavailable unavailableToAuto(const Traits &device, const std::string &selector,
                              const std::string &advice)
{
    if (!selector.empty() || !device.isHostCpu())
        return {};
    return {
        Unavailable::Cause::HostCpu,
        withAdvice(
            "The OpenCL device " + device.name +
                " is only the CPU again, where the SIMD code is faster, so backend=auto does not "
                "use it. To try it, name it with the device property",
            advice)};
}

} // namespace clvideo::opencl
