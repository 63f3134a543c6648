// SPDX-License-Identifier: LGPL-2.1-or-later
// Where each frame's time goes, for whoever listens. Without a listener nothing is timed for it.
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

// Whose frame it was, and when the work began.
struct Label {
    const char *element;
    uint64_t timestamp;
    Clock::time_point start;
};

// Any thread calls it, and it must not throw.
class Listener {
public:
    virtual ~Listener() = default;

    virtual void frame(const Label &label, bool onDevice, const Stages &stages, Duration total) = 0;
    // The host has got a result. Unless bytes have `moved`, that took only a map.
    virtual void fetch(const Label &label, bool moved, Duration time) = 0;
};

// Replaces the listener. It may be null.
void listen(std::shared_ptr<Listener> listener);
std::shared_ptr<Listener> listener();
bool enabled();

} // namespace clvideo::trace
