// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "base/trace.h"
#include "opencl/cl.h"

namespace clvideo::opencl {

using Stage = trace::Duration trace::Stages::*;

// Adds up the times of a queue's commands, by stage. They come from the driver's events. If those
// contradict the host's clock, the time that the host spent on each command is used instead.
class Stopwatch {
public:
    // Enqueueing a command took from `start` until now.
    void enqueued(Stage stage, trace::Clock::time_point start);
    // The wait for a command began at `start`, and has just ended.
    void finished(Stage stage, const cl::Event &event, trace::Clock::time_point start);
    // Every command so far has finished.
    void settle();

    trace::Stages take();

private:
    struct Batch {
        trace::Clock::time_point start{};
        trace::Stages byHost;
        trace::Stages byDevice;
        cl_ulong firstQueued = 0;
        cl_ulong lastEnd = 0;
        bool implausible = false;
    };

    Batch batch_;
    trace::Stages total_;
};

} // namespace clvideo::opencl
