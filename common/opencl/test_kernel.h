// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "opencl/builder.h"

namespace clvideo::opencl {

// The small kernel that the probe tries on a device. It copies a few bytes.
class TestKernel {
public:
    // Builds the kernel, or loads it from the cache. Throws DeviceError.
    TestKernel(Context &context, Cache &cache);

    // Launches it on the calling thread, with no timeout, and checks the result. Throws
    // DeviceError.
    void run();

private:
    const Context &context_;
    const Shape shape_;
    Kernel kernel_;
};

} // namespace clvideo::opencl
