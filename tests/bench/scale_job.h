// SPDX-License-Identifier: LGPL-2.1-or-later
// Describes work for clconvertscale and cltensor, and checks what their peers make of it.
#pragma once

#include "bench/contenders.h"
#include "bench/video.h"
#include "reference/scale.h"

namespace clvideo::bench {

// The index is the number of the chain::ScaleMethod.
inline constexpr std::array kMethodNicks = {
    "nearest-neighbour", "bilinear", "4-tap",  "lanczos", "bilinear2", "sinc",
    "hermite",           "spline",   "catrom", "mitchell"};

reference::VideoType typeOf(const Video &video);
std::string capsOf(const Video &video);

// A frame in any format. It is smooth, so that peers with other filters give nearly our result.
class TestPicture {
public:
    explicit TestPicture(Video video);

    const Video &video() const { return video_; }
    Ref<GstBuffer> buffer() const { return Ref<GstBuffer>(gst_buffer_ref(buffer_.get())); }
    // Returns a view of the picture, or of a copy of its bytes. The format must have a SIMD path.
    HostImage image(const uint8_t *copy = nullptr) const;

private:
    Video video_;
    GstVideoInfo info_;
    Ref<GstBuffer> buffer_;
    test::Mapping mapping_;
};

// The picture must outlive the job, and the job must outlive its entries.
class ScaleJob {
public:
    // If the output is as high as the input is wide, the picture is turned clockwise.
    ScaleJob(const TestPicture &in, Video out,
             chain::ScaleMethod method = chain::ScaleMethod::Bilinear);

    static std::string title(const Video &in, const Video &out, chain::ScaleMethod method);
    std::string title() const { return title(in_.video(), out_, method_); }
    const TestPicture &in() const { return in_; }
    const Video &out() const { return out_; }
    chain::ScaleMethod method() const { return method_; }
    const Work &work() const { return work_; }

    Entry ours() const;
    Entry stock(double target) const;
    // The peer's mean error may be this many codes. The stock converter's 8-bit matrix alone is off
    // by more than 2.
    Entry peer(const std::string &name, const Make &make, double target,
               double largestError = 5) const;

private:
    reference::ScaledFrame expected() const;
    std::string properties() const;

    const TestPicture &in_;
    Video out_;
    chain::ScaleMethod method_;
    bool turned_;
    Work work_;
};

} // namespace clvideo::bench
