// SPDX-License-Identifier: LGPL-2.1-or-later
#include "opencl/test_kernel.h"

#include "copy_cl.h"
#include "opencl/growing_buffer.h"

#include <numeric>

namespace clvideo::opencl {

TestKernel::TestKernel(Context &context, Cache &cache)
    : context_(context), shape_{context.device().profile->classes.front()},
      kernel_(Builder(context, shape_, {&cache}, neverCancelled)
                  .kernel(kernels::copy, {}, "copy", {16, 1}))
{
}

void TestKernel::run()
try {
    constexpr int kVectors = 16;
    std::vector<cl_uint> input(4 * kVectors);
    std::iota(input.begin(), input.end(), 1);
    std::vector<cl_uint> output(input.size());
    const size_t bytes = input.size() * sizeof(cl_uint);

    Queue queue(context_.handle(), context_.device().handle);
    GrowingBuffer from;
    GrowingBuffer to;
    from.upload(queue, input);
    to.reserve(queue, bytes);
    kernel_.setArguments(from.handle(), to.handle(), kVectors);
    queue.launch(kernel_, {shape_.columns(kVectors), 1});
    queue.read(to.buffer(), bytes, output.data());
    queue.finish();
    if (output != input)
        throw DeviceError("A kernel that only copies gave a wrong result");
} catch (const cl::Error &error) {
    throw DeviceError(describeFailure(error.what(), error.err()));
}

} // namespace clvideo::opencl
