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

// This machine has no OpenCL device, which is no fault.
class NoDevice : public DeviceError {
public:
    using DeviceError::DeviceError;
};

class NotBuilt : public NoDevice {
public:
    NotBuilt() : NoDevice("This build has no OpenCL. For a device, build with -Dopencl=enabled") {}
};

// The driver has not returned, and may yet touch whatever the call gave it.
class DeviceTimeout : public DeviceError {
public:
    using DeviceError::DeviceError;
};

// Such as "clCreateBuffer failed: CL_OUT_OF_RESOURCES (-5)".
std::string describeFailure(const char *call, int code);

} // namespace clvideo::opencl
