// SPDX-License-Identifier: LGPL-2.1-or-later
// Races clwarp against OpenCV's remap, which gets maps that are already prepared.
#include "bench/scale_job.h"
#include "image/framing.h"
#include "reference/warp.h"

#include <opencv2/imgproc.hpp>

namespace clvideo::bench {
namespace {

constexpr bool kOpenCv4 = CV_VERSION_MAJOR == 4;
constexpr const char *kOpenCv = "OpenCV " CV_VERSION;
const cv::Size kFrame(1920, 1080);
constexpr int kSide = 640;
const cv::Rect kLetterbox(0, 140, 640, 360);
constexpr int kStep = 13;

// This wide camera is given to both sides.
constexpr const char *kLens = " n-threads=1 backend=cpu camera-matrix=<1100,1100,950,545> "
                              "distortion=<-0.3,0.09,0.001,-0.001,0>";

Point correction(Point warped)
{
    static const reference::Warping kWarping = [] {
        reference::Warping lens;
        lens.camera = lens.view = {1100, 1100, 950, 545};
        lens.distortion = {-0.3, 0.09, 0.001, -0.001, 0};
        return lens;
    }();
    constexpr Point kHalf{0.5, 0.5};
    return reference::inputOf(kWarping, warped - kHalf).value() + kHalf;
}

// Takes a plane whose samples cover `factor` pixels to a picture of this size.
class Remap {
public:
    Remap(cv::Size size, int factor, bool fixedPoint) : first_(size, CV_32F), second_(size, CV_32F)
    {
        // The reference is slow, so it gives only every fourth point.
        constexpr int kCoarse = 4;
        cv::Mat coarse(size.height / kCoarse + 2, size.width / kCoarse + 2, CV_32FC2);
        coarse.forEach<cv::Vec2f>([&](cv::Vec2f &place, const int *at) {
            const Point own = correction(1.0 * kCoarse * kFrame.width / size.width *
                                         Point{at[1] - 0.5, at[0] - 0.5});
            place = cv::Vec2d(own.x / factor - 0.5, own.y / factor - 0.5);
        });
        cv::Mat fine;
        cv::resize(coarse, fine, {}, kCoarse, kCoarse);
        std::array planes = {first_, second_};
        cv::split(fine({{kCoarse, kCoarse}, size}), planes.data());
        if (fixedPoint)
            cv::convertMaps(planes[0], planes[1], first_, second_, CV_16SC2);
    }

    void operator()(const cv::Mat &in, cv::OutputArray out) const
    {
        cv::remap(in, out, first_, second_, cv::INTER_LINEAR);
    }

private:
    cv::Mat first_;
    cv::Mat second_;
};

cv::Mat planeOf(const HostImage &image, int plane, int channels)
{
    const PlaneShape &shape = image.planes[plane];
    return {shape.rows, shape.rowBytes / channels, CV_8UC(channels), image.data[plane],
            static_cast<size_t>(shape.stride)};
}

reference::ScaledFrame expected(const TestPicture &in, const Video &out, const Rect &destination)
{
    reference::Scaling scaling{
        typeOf(in.video()), typeOf(out), out.width, out.height, {in.image().picture, destination}};
    scaling.background = 0xff727272;
    scaling.warp = correction;
    return {in.image(), scaling};
}

void sameFormat(Benchmarks &benchmarks, const char *format, double target)
{
    const TestPicture in({format, kFrame.width, kFrame.height, "bt601"});
    const Work work{capsOf(in.video()), capsOf(in.video()), in.buffer()};
    const auto roughly = [&](const HostImage &out) {
        return expected(in, in.video(), out.picture).meanError(out, 3 * kStep) < 0.5
                   ? ""
                   : "it shows another view";
    };
    std::vector<Entry> peers;
    // From version 5 on, OpenCV has a quicker loop for maps of floats.
    for (const bool fixedPoint : {true, false}) {
        const Call call = [&in, luma = Remap(kFrame, 1, fixedPoint),
                           chroma = Remap(kFrame / 2, 2, fixedPoint)](const uint8_t *bytes,
                                                                      const HostImage &out) {
            const int channels = out.planeCount == 1 ? 4 : 1;
            luma(planeOf(in.image(bytes), 0, channels), planeOf(out, 0, channels));
            if (out.planeCount > 1)
                chroma(planeOf(in.image(bytes), 1, 2), planeOf(out, 1, 2));
        };
        peers.push_back({kOpenCv, bareCall(work, call), roughly, target});
    }
    const auto exactly = [&](const HostImage &out) {
        return expected(in, in.video(), out.picture).mismatch(out, 3 * kStep);
    };
    benchmarks.run("clwarp " + in.video().text() + ", lens correction",
                   {"clwarp", element(work, std::string("clwarp") + kLens, "cpu"), exactly}, peers,
                   {Setting::Warm, Setting::Cold});
}

void toTensor(Benchmarks &benchmarks)
{
    const TestPicture in({"NV12", kFrame.width, kFrame.height, "bt601"});
    const Work work{capsOf(in.video()), "other/tensors", in.buffer(),
                    3 * sizeof(float) * kSide * kSide, [](uint8_t *bytes) {
                        return test::rawImage(bytes, kSide, 3 * kSide, kSide * int{sizeof(float)});
                    }};
    const auto check = [&](const HostImage &out) {
        const reference::ScaledFrame wanted =
            expected(in, {"RGB", kSide, kSide}, {0, kLetterbox.y, kSide, kLetterbox.height});
        double error = 0;
        for (int y = 0; y < 3 * kSide; y += kStep) {
            for (int x = 0; x < kSide; x += kStep) {
                const double found = 255 * reinterpret_cast<const float *>(out.row(0, y))[x];
                error =
                    std::max(error, std::abs(found - wanted.at(y / kSide, x, y % kSide, found)));
            }
        }
        return error < 5 ? "" : "it is off by " + std::to_string(error);
    };
    std::vector<Entry> peers;
    // The quickest chain warps the planes straight to the small size, with chroma at half of that.
    for (const bool fixedPoint : {true, false}) {
        const Call call = [&in, luma = Remap(kLetterbox.size(), 1, fixedPoint),
                           chroma = Remap(kLetterbox.size() / 2, 2, fixedPoint),
                           small = std::array<cv::Mat, 3>(), planes = std::array<cv::Mat, 3>()](
                              const uint8_t *bytes, const HostImage &out) mutable {
            luma(planeOf(in.image(bytes), 0, 1), small[0]);
            chroma(planeOf(in.image(bytes), 1, 2), small[1]);
            cv::cvtColorTwoPlane(small[0], small[1], small[2], cv::COLOR_YUV2RGB_NV12);
            cv::split(small[2], planes.data());
            for (int channel = 0; channel < 3; channel++) {
                const auto row = [&](int y) {
                    return reinterpret_cast<float *>(out.row(0, channel * kSide + y));
                };
                std::fill(row(0), row(kLetterbox.y), 114 / 255.0F);
                planes[channel].convertTo(cv::Mat(kLetterbox.size(), CV_32F, row(kLetterbox.y)),
                                          CV_32F, 1.0 / 255);
                std::fill(row(kLetterbox.br().y), row(kSide), 114 / 255.0F);
            }
        };
        peers.push_back({kOpenCv, bareCall(work, call), check, kOpenCv4 ? 3.0 : 0});
    }
    benchmarks.run("clwarp as cltensor, " + in.video().text() + " to 640x640 floats",
                   {"cltensor",
                    element(work, std::string("cltensor width=640 height=640") + kLens, "cpu"),
                    check},
                   peers, {Setting::Warm});
}

// Both sides look at nearly the same part of a fisheye's picture, but one moves in every frame.
void panning(Benchmarks &benchmarks)
{
    const TestPicture in({"NV12", kFrame.width, kFrame.height});
    const auto view = [&](bool moves) {
        const auto harness = std::make_shared<test::Harness>(
            "clwarp n-threads=1 backend=cpu lens-fov=180 fov=90 pan=20", capsOf(in.video()),
            capsOf(in.video()));
        return calling([&in, harness, moves, pan = 20.0]() mutable {
            if (moves)
                g_object_set(harness->element(), "pan", pan = 40.5 - pan, nullptr);
            harness->process(in.buffer());
        });
    };
    const auto unchecked = [](const HostImage &) { return ""; };
    benchmarks.run("clwarp " + in.video().text() + ", a new pan in each frame",
                   {"clwarp", view(true), unchecked},
                   {{"a fixed view", view(false), unchecked, 1 / 1.3}}, {Setting::Warm});
}

} // namespace

void benchmarkWarp(Benchmarks &benchmarks)
{
    if (!benchmarks.wantsAny("clwarp"))
        return;
    sameFormat(benchmarks, "NV12", kOpenCv4 ? 4 : 1.5);
    sameFormat(benchmarks, "BGRx", kOpenCv4 ? 2.5 : 0);
    toTensor(benchmarks);
    panning(benchmarks);
}

} // namespace clvideo::bench
