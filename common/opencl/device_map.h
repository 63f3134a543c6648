// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "opencl/context.h"
#include "opencl/storage.h"

namespace clvideo::opencl {

// A Storage's bytes on a device, for an application's own kernel. While it lives, a map for reading
// makes writers wait, and a map for writing makes everybody wait.
class DeviceMap {
public:
    // Unlike for a launch's output, Access::Write keeps the contents. Throws DeviceError.
    DeviceMap(Storage &storage, std::shared_ptr<Context> context, Access access);

    const Context &context() const { return *context_; }
    cl_mem buffer() const;

private:
    void lease(Storage &storage, Access access, bool shared);

    const std::shared_ptr<Context> context_;
    std::optional<Storage::Lease> lease_;
};

} // namespace clvideo::opencl
