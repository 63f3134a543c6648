// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "image/channels.h"
#include "schedule/operation.h"
#include "schedule/scratch_frame.h"

#include <opencv2/core.hpp>

namespace clvideo::bench {

// A Task holds an operation and its frames, which are in pool memory.
struct Task {
    Task(std::shared_ptr<Operation> work, const Geometry &inGeometry, const Geometry &outGeometry);

    // Fills the input, and begins the frame.
    Task &withNoise();
    Task &with(const cv::Mat &pixels, const Channels &channels = {});
    // Returns the number of bytes that the operation must read and write.
    double bytes() const;

    std::shared_ptr<Operation> operation;
    std::shared_ptr<ElementRun> counters = std::make_shared<ElementRun>();
    std::shared_ptr<ScratchFrame> in;
    std::vector<std::shared_ptr<Frame>> inputs{in}; // `in` is the first of these.
    std::shared_ptr<ScratchFrame> out;
};

// `padding` is the number of bytes added to each row. Formats are given by name, and a HOG output
// may also be "gradient" or "blocks".
Task conversion(const char *in, const char *out, cv::Size size, bool linear = false,
                int padding = 0);
Task demosaicing(const char *suffix, const char *out, cv::Size size, int method = 0,
                 int padding = 0);
// Takes a 10m mosaic of a BGR scene to NV12, with white balance and gamma.
Task balancing(const cv::Mat &scene);
Task hogOf(const char *in, const char *out, cv::Size size, bool gamma = true, int padding = 0);

// This is the matching task of docs/performance.md. Its templates are squares cut from a photograph
// of 1920x1200, in BGR or grey.
constexpr int kSqdiff = 0;
constexpr int kCcoeffNormed = 5;
constexpr int kMismatch = 6;
constexpr int kTemplateSide = 48;
constexpr int kMismatchTolerance = 20;
constexpr int kMismatchThreshold = 114;
std::vector<cv::Mat> cutTemplates(const cv::Mat &scene, int count);
// The format is by default the scene's own. A YUV format has a grey scene as its luma.
Task search(const cv::Mat &scene, const std::vector<cv::Mat> &templates, int method,
            unsigned maxMatches, const char *format = nullptr, int padding = 0);

} // namespace clvideo::bench
