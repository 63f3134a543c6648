// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "opencl/context.h"
#include "schedule/device_config.h"

namespace clvideo {

// Opens the device of a DeviceConfig when it is first needed, after the driver has passed the
// probe. Any thread may use it.
class LazyContext {
public:
    struct Lookup {
        std::shared_ptr<opencl::Context> context;
        // This says why there is no context. If there is one, it can only be Cause::HostCpu.
        opencl::Unavailable unavailable;
    };

    explicit LazyContext(const DeviceConfig &config);

    // Opens the device, which may take long. With `forAuto`, a device that backend=auto does not
    // use is not opened. The timeout is for the probe. Throws opencl::DeviceError.
    Lookup lookUp(bool forAuto, opencl::Timeout timeout, const CancelCheck &cancelled);
    // This is lookUp() for callers that cannot go on without a device. Throws opencl::NoDevice too.
    std::shared_ptr<opencl::Context> open();

    Cache &cache() { return cache_; }

private:
    Cache cache_;
    const opencl::DeviceSelector choice_;
    std::mutex mutex_;
    Lookup opened_;
};

} // namespace clvideo
