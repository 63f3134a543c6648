// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "debayer/parameters.h"

#include <mutex>

namespace clvideo::debayer {

// What an element and its operations tell each other. It outlasts a change of caps, so that white
// balance goes on from where it was. Thread-safe.
class Controls {
public:
    // What the last frame was processed with.
    struct InUse {
        std::array<double, 3> gains = {1, 1, 1};
        int stride = 0; // 0 before the first frame.
    };

    Settings settings() const
    {
        const std::lock_guard lock(mutex_);
        return settings_;
    }

    template <typename Change>
    void change(const Change &apply)
    {
        const std::lock_guard lock(mutex_);
        apply(settings_);
    }

    InUse inUse() const
    {
        const std::lock_guard lock(mutex_);
        return inUse_.stride != 0 ? inUse_ : InUse{settings_.gains};
    }

    void setInUse(const InUse &inUse)
    {
        const std::lock_guard lock(mutex_);
        inUse_ = inUse;
    }

private:
    mutable std::mutex mutex_;
    Settings settings_;
    InUse inUse_;
};

} // namespace clvideo::debayer
