// SPDX-License-Identifier: LGPL-2.1-or-later
// Describes a job with its peers, and has the parts that several jobs share.
#pragma once

#include "bench/job_runner.h"
#include "bench/scoreboard.h"

namespace clvideo::bench {

constexpr const char *kSink = "fakesink name=out";
constexpr const char *kAppSink = "appsink name=out max-buffers=1 drop=true";
inline const cv::Size kFullHd(1920, 1080);

struct Peer {
    const char *name;
    Way way;
};

struct Job {
    std::string title;
    double target;
    Feed feed;
    Way ours;
    std::vector<Peer> peers;
    int depth = CV_8U; // This is the type of the result's values.
    int boxes = 0;
    std::vector<cv::Rect> masks{}; // These areas of a 1080p YUV result must be pixelated.
};

// Throws if the results differ. Otherwise it adds a row for each peer.
void race(Scoreboard &board, const Job &job);

std::string raw(const char *format, cv::Size size);
// Returns the elements and caps, linked in this order.
std::string chain(std::initializer_list<std::string> parts);

// Returns a photograph, which is in BGR, as a frame. A YUV frame is one row of bytes.
cv::Mat frameOf(const cv::Mat &photo, const char *format, cv::Size size);
cv::Mat mosaicOf(const cv::Mat &bgr);

// Scaling before converting leaves OpenCV fewer pixels to convert.
void reduceNv12(const cv::Mat &bytes, cv::Size from, cv::Size to, cv::Mat &out);
// Makes planar floats in a square, between borders above and below. `planes` is for the bytes.
void toLetterbox(const cv::Mat &rgb, cv::Mat &planes, cv::Mat &tensor);

// The pictures between the steps last from frame to frame. The last one is the result.
template <typename Work>
std::function<cv::Mat(const cv::Mat &)> withSteps(Work work)
{
    return [work, steps = std::array<cv::Mat, 3>()](const cv::Mat &bytes) mutable {
        work(bytes, steps);
        return steps[2];
    };
}

} // namespace clvideo::bench
