// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "image/size.h"

#include <memory>
#include <string>

struct AVFilterGraph;
struct AVFrame;

namespace clvideo::bench {

// Maps I420_10LE in HDR to I420, with the filters of FFmpeg's manual.
class FfmpegToneMapper {
public:
    // `before` and `after` are further filters, each with a comma at its end. With 0 threads,
    // FFmpeg chooses.
    FfmpegToneMapper(Size in, bool pq, int threads, const std::string &before = "",
                     const std::string &after = "");

    // The result lasts until the next call.
    HostImage map(const HostImage &in);

private:
    std::shared_ptr<AVFilterGraph> graph_;
    std::shared_ptr<AVFrame> out_;
};

} // namespace clvideo::bench
