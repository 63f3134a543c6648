// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "opencl/context.h"
#include "opencl/storage.h"

namespace clvideo::opencl {

// A Storage's bytes on a device, for someone else's kernel. Nobody else can use them meanwhile.
class DeviceMap {
public:
    // Unlike a launch's output, Access::Write keeps the contents. Throws DeviceError.
    DeviceMap(Storage &storage, std::shared_ptr<Context> context, Access access);
    DeviceMap(const DeviceMap &) = delete;
    DeviceMap &operator=(const DeviceMap &) = delete;
    ~DeviceMap();

    const Context &context() const { return *context_; }
    cl_mem buffer() const;

private:
    void borrow(Storage &storage, Access access);

    const std::shared_ptr<Context> context_;
    const Timeout timeout_;
    const Access access_;
    Storage::Lease lease_;
};

} // namespace clvideo::opencl
