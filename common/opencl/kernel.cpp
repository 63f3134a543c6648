// SPDX-License-Identifier: LGPL-2.1-or-later
#include "opencl/kernel.h"

#include <algorithm>
#include <utility>

namespace clvideo::opencl {

bool DeviceImage::rowsAligned(int bytes) const
{
    for (int plane = 0; plane < planeCount; plane++) {
        if (!rowsAligned(plane, bytes))
            return false;
    }
    return true;
}

BuildOptions &BuildOptions::define(const char *name, int value)
{
    text_ += std::string(text_.empty() ? "-D" : " -D") + name + "=" + std::to_string(value);
    return *this;
}

BuildOptions &BuildOptions::flushDenormals()
{
    text_ += " -cl-denorms-are-zero";
    return *this;
}

Kernel::Kernel(const cl::Program &program, const cl::Device &device, const char *name,
               Extent wanted, bool distinct)
    : kernel_(program, name), distinct_(distinct)
{
    // Vivante's device limit is far above what any one kernel allows.
    const size_t items = kernel_.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device);
    const std::vector<size_t> sides = device.getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>();
    group_.x = std::min({wanted.x, sides.at(0), items});
    group_.y = std::min({wanted.y, sides.at(1), items / group_.x});
}

void Kernel::set(cl_uint index, cl_mem buffer, cl_mem &previous)
{
    if (std::exchange(previous, buffer) == buffer && distinct_)
        buffer = nullptr;
    kernel_.setArg(index, sizeof(cl_mem), &buffer);
}

} // namespace clvideo::opencl
