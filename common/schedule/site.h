// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "opencl/context.h"
#include "schedule/place.h"

namespace clvideo {

// A Place, opened when it is first needed. Thread-safe.
class Site {
public:
    explicit Site(const Place &place)
        : cache(place.cacheDirectory), wish_(place.device), context_(place.context)
    {
    }

    // May take long. Throws opencl::DeviceError.
    std::shared_ptr<opencl::Context> open(const Checkpoint &checkpoint)
    {
        const std::unique_lock lock = lockOrGiveUp(mutex_, checkpoint);
        if (!context_)
            context_ = opencl::Context::open(opencl::findDevice(wish_, checkpoint));
        return context_;
    }

    Cache cache;

private:
    const opencl::Wish wish_;
    std::mutex mutex_;
    std::shared_ptr<opencl::Context> context_;
};

} // namespace clvideo
