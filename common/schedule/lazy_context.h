// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "opencl/context.h"
#include "schedule/device_config.h"

namespace clvideo {

// A DeviceConfig, opened when it is first needed. Thread-safe.
class LazyContext {
public:
    explicit LazyContext(const DeviceConfig &place)
        : cache(place.cacheDirectory), wish_(place.device), context_(place.context)
    {
    }

    // May take long. Throws opencl::DeviceError.
    std::shared_ptr<opencl::Context> open(const CancelCheck &checkpoint)
    {
        const std::unique_lock lock = lockOrGiveUp(mutex_, checkpoint);
        if (!context_)
            context_ = opencl::Context::open(opencl::findDevice(wish_, checkpoint));
        return context_;
    }

    Cache cache;

private:
    const opencl::DeviceSelector wish_;
    std::mutex mutex_;
    std::shared_ptr<opencl::Context> context_;
};

} // namespace clvideo
