// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "debayer/parameters.h"

#include <mutex>

namespace clvideo::debayer {

// Carries settings from an element to its operations, and the values in use back. It outlasts a
// change of caps, so that white balance continues from where it was. It is thread-safe.
class Controls {
public:
    // The values that the last frame was processed with.
    struct InUse {
        std::array<double, 3> gains = {1, 1, 1};
        int stride = 0; // This is in bytes, and 0 before the first frame.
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
