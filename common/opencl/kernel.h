// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "image/image.h"
#include "opencl/cl.h"

#include <string>

namespace clvideo::opencl {

struct DeviceImage : Geometry {
    std::array<cl_mem, kMaxPlanes> buffers{};
    std::array<int, kMaxPlanes> offsets{}; // These are the byte offsets of each plane's first row.

    // Returns whether every row starts on a multiple of `bytes`.
    bool rowsAligned(int bytes) const;
    bool rowsAligned(int plane, int bytes) const
    {
        return offsets[plane] % bytes == 0 && planes[plane].stride % bytes == 0;
    }
};

// Build options take integers alone: TI's driver hands them to a shell unquoted, and an integer
// is spelled the same in every locale.
class BuildOptions {
public:
    BuildOptions &define(const char *name, int value);
    // Use this if no float gets that small. Some GPUs spend instructions on denormals.
    BuildOptions &flushDenormals();
    const std::string &text() const { return text_; }

private:
    std::string text_;
};

struct Extent {
    size_t x = 1;
    size_t y = 1;
};

// A kernel and its work-group size, which is the largest within `wanted` that the device allows.
class Kernel {
public:
    // This stands in for a kernel whose build was cancelled. It must not be launched.
    Kernel() = default;
    // With `distinct`, a buffer that repeats the one before it is passed as null.
    Kernel(const cl::Program &program, const cl::Device &device, const char *name, Extent wanted,
           bool distinct);

    template <typename... Arguments>
    void setArguments(const Arguments &...arguments)
    {
        cl_uint index = 0;
        cl_mem previous = nullptr;
        (set(index++, arguments, previous), ...);
    }

    const cl::Kernel &handle() const { return kernel_; }
    Extent group() const { return group_; }

private:
    template <typename Value>
    void set(cl_uint index, const Value &value, cl_mem & /*previous*/)
    {
        kernel_.setArg(index, sizeof value, &value);
    }
    void set(cl_uint index, cl_mem buffer, cl_mem &previous);

    cl::Kernel kernel_;
    bool distinct_ = false;
    Extent group_;
};

} // namespace clvideo::opencl
