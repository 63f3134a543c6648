// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <stdexcept>
#include <string>

namespace clvideo::opencl {

// OpenCL cannot do what was asked. The text is meant for the user.
class DeviceError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

// This machine has no OpenCL device, which is not a fault.
class NoDevice : public DeviceError {
public:
    using DeviceError::DeviceError;
};

constexpr const char *kNotBuiltText =
    "This build has no OpenCL. For a device, build with -Dopencl=enabled";

// The driver has not returned, and may yet touch whatever the call gave it.
class DeviceTimeout : public DeviceError {
public:
    using DeviceError::DeviceError;
};

// An ordinary reason why frames do not go to a device. It is a result, and is never thrown.
struct Unavailable {
    enum class Cause {
        None,
        Cancelled,
        NoOpenCl, // This process has no device that it can use.
        HostCpu,  // The device is only the CPU again, which backend=auto does not use.
    };

    explicit operator bool() const { return cause != Cause::None; }

    Cause cause = Cause::None;
    std::string reason{}; // The text is meant for the user.
};

// Returns a text such as "clCreateBuffer failed: CL_OUT_OF_RESOURCES (-5)".
std::string describeFailure(const char *call, int code);

} // namespace clvideo::opencl
