// SPDX-License-Identifier: LGPL-2.1-or-later
// Reports where each frame's time goes. While there is no listener, nothing is timed.
#pragma once

#include <chrono>
#include <cstdint>
#include <memory>

namespace clvideo::trace {

using Clock = std::chrono::steady_clock;
using Duration = std::chrono::nanoseconds;

struct Stages {
    Duration upload{};
    Duration kernel{};
    Duration download{};
};

// This identifies a frame by its element and PTS, and says when the work on it began.
struct Label {
    const char *element;
    uint64_t timestamp;
    Clock::time_point start;
};

// Any thread may call a listener, and it must not throw.
class Listener {
public:
    virtual ~Listener() = default;

    virtual void frame(const Label &label, bool onDevice, const Stages &stages, Duration total) = 0;
    // A device's result has reached the host: by a download if `moved` is true, or else by a map.
    virtual void fetch(const Label &label, bool moved, Duration time) = 0;
};

// Replaces the listener. It may be null.
void listen(std::shared_ptr<Listener> listener);
std::shared_ptr<Listener> listener();
bool enabled();

} // namespace clvideo::trace
