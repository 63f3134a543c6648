// SPDX-License-Identifier: LGPL-2.1-or-later
#include "bench/libyuv_chain.h"
#include "bench/scale_job.h"
#include "image/framing.h"

#include <opencv2/imgproc.hpp>

namespace clvideo::bench {
namespace {

using Stages = LibyuvChain::Stages;

// A letterbox of planar floats from 0 to 1.
class TensorJob {
public:
    TensorJob(const TestPicture &in, int side)
        : in_(in), side_(side),
          transform_(letterbox(in, side)), work_{capsOf(in.video()), "other/tensors", in.buffer(),
                                                 3 * sizeof(float) * side * side,
                                                 [side](uint8_t *bytes) {
                                                     return test::rawImage(bytes, side, 3 * side,
                                                                           side *
                                                                               int{sizeof(float)});
                                                 }}
    {
    }

    void run(Benchmarks &benchmarks, double openCvTarget) const
    {
        const std::string side = std::to_string(side_);
        const Rect &inner = transform_.destination;
        std::vector<Entry> peers;
        for (const Stages &stages :
             LibyuvChain::ways(in_.video(), {"BGRx", inner.width, inner.height}))
            peers.push_back(entry("libyuv, OpenCV", bareCall(work_, withLibyuv(stages)), 2));
        peers.push_back(entry("OpenCV", bareCall(work_, withOpenCv()), openCvTarget));
        const Make ours = element(
            work_, "cltensor n-threads=1 backend=cpu width=" + side + " height=" + side, "cpu");
        benchmarks.run("cltensor " + in_.video().text() + " to " + side + "x" + side + " floats",
                       entry("cltensor", ours, 0), peers, {Setting::Warm});
    }

private:
    static constexpr uint32_t kBackground = 0xff727272;
    using Planes = std::array<cv::Mat, 3>;

    static Transform letterbox(const TestPicture &in, int side)
    {
        Framing framing;
        framing.fit = Fit::Letterbox;
        return framing.transform(in.image().picture, side, side);
    }

    cv::Size innerSize() const
    {
        return {transform_.destination.width, transform_.destination.height};
    }

    // The picture is wide, so its borders are above and below.
    void store(const Planes &planes, const HostImage &out) const
    {
        const cv::Range rows(transform_.destination.y, transform_.destination.y + planes[0].rows);
        for (int channel = 0; channel < 3; channel++) {
            const auto row = [&](int y) {
                return reinterpret_cast<float *>(out.row(0, channel * side_ + y));
            };
            // The borders stay from frame to frame, as ours do.
            if (constexpr float kBorder = (kBackground & 255) / 255.0F; *row(0) != kBorder)
                std::fill(row(0), row(side_), kBorder);
            planes[channel].convertTo(cv::Mat(innerSize(), CV_32F, row(rows.start)), CV_32F,
                                      1.0 / 255);
        }
    }

    Call withLibyuv(const Stages &stages) const
    {
        const cv::Size size = innerSize();
        const auto chain = std::make_shared<LibyuvChain>(stages);
        const auto bgrx = std::make_shared<test::AlignedImage>(
            tightGeometry(*findFormat("BGRx"), size.width, size.height));
        const Planes planes = {cv::Mat(size, CV_8U), cv::Mat(size, CV_8U), cv::Mat(size, CV_8U)};
        return [this, size, chain, bgrx, planes](const uint8_t *bytes, const HostImage &out) {
            chain->run(in_.image(bytes), *bgrx);
            libyuv::SplitARGBPlane(bgrx->data[0], bgrx->planes[0].stride, planes[0].data,
                                   size.width, planes[1].data, size.width, planes[2].data,
                                   size.width, nullptr, 0, size.width, size.height);
            store(planes, out);
        };
    }

    Call withOpenCv() const
    {
        return [this, rgb = cv::Mat(), small = cv::Mat(),
                planes = Planes()](const uint8_t *bytes, const HostImage &out) mutable {
            const HostImage in = in_.image(bytes);
            cv::cvtColor(cv::Mat(in.height * 3 / 2, in.width, CV_8U, in.data[0]), rgb,
                         cv::COLOR_YUV2RGB_NV12);
            cv::resize(rgb, small, innerSize(), 0, 0, cv::INTER_LINEAR);
            cv::split(small, planes.data());
            store(planes, out);
        };
    }

    std::string mismatch(const HostImage &out) const
    {
        constexpr int kStep = 13;
        const reference::ScaledFrame expected(
            in_.image(), {typeOf(in_.video()), typeOf(in_.video().as("RGB")), side_, side_,
                          transform_, chain::ScaleMethod::Bilinear, false, kBackground});
        const auto sampled = [](const auto &value) {
            return [value](int x, int y) {
                return reference::Rgb{value(0, kStep * x, kStep * y),
                                      value(1, kStep * x, kStep * y),
                                      value(2, kStep * x, kStep * y)};
            };
        };
        return roughMismatch(
            side_ / kStep, side_ / kStep, sampled([&](int channel, int x, int y) {
                return 255.0 * reinterpret_cast<const float *>(out.row(0, channel * side_ + y))[x];
            }),
            sampled([&](int channel, int x, int y) { return expected.at(channel, x, y); }));
    }

    Entry entry(const char *name, const Make &make, double target) const
    {
        return {name, make, [this](const HostImage &out) { return mismatch(out); }, target};
    }

    const TestPicture &in_;
    int side_;
    Transform transform_;
    Work work_;
};

} // namespace

void benchmarkTensor(Benchmarks &benchmarks)
{
    if (!benchmarks.wantsAny("cltensor"))
        return;
    const TestPicture picture({"NV12", 1920, 1080, "bt601"});
    TensorJob(picture, 640).run(benchmarks, 6);
    TensorJob(picture, 416).run(benchmarks, 0);
}

} // namespace clvideo::bench
