// SPDX-License-Identifier: LGPL-2.1-or-later
// This peer is an untuned OpenCL kernel, from a file that the user names.
#pragma once

#include "opencl/device.h"
#include "schedule/times.h"

#include <fstream>

namespace clvideo::bench {

class PlainKernel {
public:
    PlainKernel(const std::string &path, const char *name)
        : device_(opencl::findDevice(opencl::DeviceSelector("")).handle), context_(device_),
          queue_(context_, device_)
    {
        std::ifstream file(path);
        if (!file)
            throw std::runtime_error("cannot read " + path);
        const cl::Program program(context_, std::string(std::istreambuf_iterator(file), {}), false);
        program.build({device_});
        kernel_ = cl::Kernel(program, name);
    }

    // Where the device shares the host's memory, this costs no copy.
    cl::Buffer wrap(const void *bytes, size_t size) const
    {
        return {context_, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, size, const_cast<void *>(bytes)};
    }

    // Returns a buffer on the device. If `bytes` is null, the buffer is only allocated.
    cl::Buffer upload(const void *bytes, size_t size) const
    {
        return {context_, bytes ? cl_mem_flags{CL_MEM_COPY_HOST_PTR} : 0, size,
                const_cast<void *>(bytes)};
    }

    // Returns a contender that reports the mean time of `repeats` consecutive launches, with the
    // fastest of several work-group sizes.
    template <typename... Arguments>
    std::function<double()> fastest(int repeats, size_t width, size_t height,
                                    const Arguments &...arguments)
    {
        launch(width, height, arguments...);
        const auto time = [=](const cl::NDRange &group) {
            queue_.finish();
            return timeOf([&] {
                       for (int repeat = 0; repeat < repeats; repeat++)
                           queue_.enqueueNDRangeKernel(kernel_, cl::NullRange, {width, height},
                                                       group);
                       queue_.finish();
                   }) /
                   repeats;
        };
        cl::NDRange best = cl::NullRange;
        for (const cl::NDRange &group :
             {cl::NDRange(16, 16), cl::NDRange(32, 8), cl::NDRange(64, 4), cl::NDRange(128, 1)})
            best = time(group) < time(best) ? group : best;
        return [=] { return time(best); };
    }

    // Launches one work-item for each pixel. The driver chooses the work-group size.
    template <typename... Arguments>
    void launch(size_t width, size_t height, const Arguments &...arguments)
    {
        cl_uint index = 0;
        (kernel_.setArg(index++, arguments), ...);
        queue_.enqueueNDRangeKernel(kernel_, cl::NullRange, {width, height});
    }

    // Makes a wrapped buffer's bytes current on the host.
    void fetch(const cl::Buffer &buffer) const
    {
        queue_.enqueueUnmapMemObject(buffer,
                                     queue_.enqueueMapBuffer(buffer, CL_TRUE, CL_MAP_READ, 0,
                                                             buffer.getInfo<CL_MEM_SIZE>()));
        queue_.finish();
    }

private:
    cl::Device device_;
    cl::Context context_;
    cl::CommandQueue queue_;
    cl::Kernel kernel_;
};

} // namespace clvideo::bench
