// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <gst/gst.h>

#include <atomic>
#include <ctime>
#include <deque>

namespace clvideo::doctor {

// Times the CPU of the whole process from a pipeline's first frame on, so that its start does not
// count. It must last for as long as the pipeline runs.
class FrameMeter {
public:
    // It counts what our elements give, and what those give that ours can replace.
    explicit FrameMeter(GstElement *pipeline);

    // The frames are those of a compositor, or else of the busiest element. Returns NaN if there
    // were fewer than two.
    double frameMs() const;

private:
    struct Counter {
        FrameMeter *meter;
        bool composes;
        std::atomic<uint64_t> frames{0};
    };

    std::deque<Counter> counters_;
    std::atomic<std::clock_t> start_{0};
};

} // namespace clvideo::doctor
