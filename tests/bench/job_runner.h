// SPDX-License-Identifier: LGPL-2.1-or-later
// Runs a whole job from a source that acts as a camera, and measures its CPU time.
#pragma once

#include "support/pipeline.h"

#include <opencv2/core.hpp>

#include <condition_variable>
#include <mutex>

namespace clvideo::bench {

// What a camera gives: frames, or an encoder's buffers. They are used in turn.
struct Feed {
    // A camera's driver fills a few buffers in turn.
    static Feed of(const std::string &caps, const cv::Mat &frame);

    std::string caps;
    std::vector<std::shared_ptr<GstBuffer>> buffers;
    // If this is set, it follows the source, and a queue follows it.
    std::string decoder{};
};

// One way to do a job.
struct Way {
    // This follows the source, and may name SOURCE for each further one. It ends in a sink named
    // "out", and may have one named "second". An encoder must come after a queue named
    // "codec".
    std::string pipeline;
    // If this is set, it does the rest of the job for each frame that reaches "out". It gets the
    // frame as one row of bytes, and returns the result, which may share its memory.
    std::function<cv::Mat(const cv::Mat &)> finish{};
    std::function<void(const test::Pipeline &)> prepare{};
};

// These are the milliseconds of CPU time for each frame.
struct JobTimes {
    double pixels;
    double codecs;
};

class JobRunner {
public:
    JobRunner(const Feed &feed, const Way &way);

    JobTimes cpuTimes();

    // Returns the bytes of one more frame's result, before any encoder, and the number of its
    // regions of interest.
    std::pair<cv::Mat, int> result();

private:
    void runFrame();
    void keep(GstBuffer *buffer);
    void arrive();

    const Feed feed_;
    const Way way_;
    std::vector<Ref<GstElement>> sources_;
    size_t frames_ = 0;
    std::mutex mutex_;
    std::condition_variable arrived_;
    int sinks_ = 0;
    int awaited_ = 0;
    bool keepsResult_ = false;
    std::pair<cv::Mat, int> result_;
    // This comes last, so that its threads stop first.
    test::Pipeline pipeline_;
};

} // namespace clvideo::bench
