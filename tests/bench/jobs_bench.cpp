// SPDX-License-Identifier: LGPL-2.1-or-later
// These benchmarks compare jobs without codecs with the best that stock GStreamer or OpenCV can do.
#include "bench/job.h"
#include "support/matches.h"
#include "support/photo.h"

#include <opencv2/objdetect.hpp>

#include <deque>
#include <map>

namespace clvideo::bench {
namespace {

class Jobs {
public:
    explicit Jobs(const Options &options) : photo_(test::loadPhoto(options.picture)) {}

    Job previewAndRecord() const
    {
        const cv::Size small(640, 360);
        const auto both = [](const std::string &preview, const char *converter) {
            return Way{chain({"tee name=t", "queue", preview, std::string(kSink) + " t.", "queue",
                              converter, raw("NV12", kFullHd), "fakesink name=second"})};
        };
        const std::string bgrx = raw("BGRx", small);
        return {"1080p YUY2 to a 360p preview and NV12",
                5,
                Feed::of(raw("YUY2", kFullHd), frameOf(photo_, "YUY2", kFullHd)),
                both(chain({"clconvertscale", bgrx}), "clconvertscale"),
                {{"GStreamer", both(chain({"videoconvertscale", bgrx}), "videoconvert")},
                 {"GStreamer", both(chain({"videoscale", raw("YUY2", small), "videoconvert", bgrx}),
                                    "videoconvert")}}};
    }

    Job sideways() const
    {
        const std::string upright = chain({raw("BGRx", {720, 1280}), kSink});
        const std::string turn = "videoflip video-direction=90r";
        const auto openCv = [](const cv::Mat &bytes, std::array<cv::Mat, 3> &steps) {
            reduceNv12(bytes, kFullHd, {1280, 720}, steps[0]);
            cv::cvtColor(steps[0], steps[1], cv::COLOR_YUV2BGRA_NV12);
            cv::rotate(steps[1], steps[2], cv::ROTATE_90_CLOCKWISE);
        };
        return {"Sideways 1080p NV12 to 720x1280 BGRx",
                3,
                Feed::of(raw("NV12", kFullHd), frameOf(photo_, "NV12", kFullHd)),
                {chain({"clconvertscale video-direction=90r", upright})},
                {{"GStreamer", {chain({turn, "videoconvertscale", upright})}},
                 {"GStreamer",
                  {chain({"videoscale", raw("NV12", {1280, 720}), turn, "videoconvert", upright})}},
                 {"OpenCV", {kSink, withSteps(openCv)}}}};
    }

    Job tensor() const
    {
        const cv::Size inner(640, 360);
        const auto toFloats = [inner](const cv::Mat &rgb, std::array<cv::Mat, 3> &steps) {
            toLetterbox(rgb.reshape(3, inner.height), steps[1], steps[2]);
        };
        const auto openCv = [=, rgb = cv::Mat()](const cv::Mat &bytes,
                                                 std::array<cv::Mat, 3> &steps) mutable {
            reduceNv12(bytes, kFullHd, inner, steps[0]);
            cv::cvtColor(steps[0], rgb, cv::COLOR_YUV2RGB_NV12);
            toFloats(rgb, steps);
        };
        const std::string rgb = chain({raw("RGB", inner), kAppSink});
        return {"1080p NV12 to a 640x640 tensor",
                3,
                Feed::of(raw("NV12", kFullHd), frameOf(photo_, "NV12", kFullHd)),
                {chain({"cltensor width=640 height=640", kAppSink})},
                {{"GStreamer and OpenCV", {chain({"videoconvertscale", rgb}), withSteps(toFloats)}},
                 {"GStreamer and OpenCV",
                  {chain({"videoscale", raw("NV12", inner), "videoconvert", rgb}),
                   withSteps(toFloats)}},
                 {"OpenCV", {kAppSink, withSteps(openCv)}}},
                CV_32F};
    }

    Job sensor() const
    {
        const cv::Size size(4056, 3040);
        const auto openCv = [size](const cv::Mat &bytes, std::array<cv::Mat, 3> &steps) {
            cv::cvtColor(bytes.reshape(1, size.height), steps[0], cv::COLOR_BayerRG2BGR);
            cv::resize(steps[0], steps[1], kFullHd);
            cv::cvtColor(steps[1], steps[2], cv::COLOR_BGR2YUV_I420);
            // The picture is no longer needed, so it takes the interleaved chroma.
            const int area = kFullHd.area();
            const std::array planes = {cv::Mat(1, area / 4, CV_8U, steps[2].data + area),
                                       cv::Mat(1, area / 4, CV_8U, steps[2].data + area * 5 / 4)};
            cv::merge(planes.data(), 2, cv::Mat(1, area / 4, CV_8UC2, steps[1].data));
            std::copy_n(steps[1].data, area / 2, steps[2].data + area);
        };
        const std::string nv12 = chain({raw("NV12", kFullHd), kSink});
        // The peers stretch the picture, and we would otherwise add borders.
        const std::string stretched = raw("NV12", kFullHd) + ",pixel-aspect-ratio=4563/6080";
        return {"12-megapixel Bayer to 1080p NV12",
                8,
                Feed::of(test::bayerCaps("bggr", size.width, size.height),
                         mosaicOf(frameOf(photo_, "BGR", size))),
                {chain({"cldebayer binning=2", stretched, kSink})},
                {{"GStreamer", {chain({"bayer2rgb", "videoconvertscale", nv12})}},
                 {"GStreamer",
                  {chain({"bayer2rgb", "videoscale", raw("BGRx", kFullHd), "videoconvert", nv12})}},
                 {"OpenCV", {kSink, withSteps(openCv)}}}};
    }

    Job people() const
    {
        const cv::Size size(768, 576);
        const auto detector = std::make_shared<cv::HOGDescriptor>();
        detector->setSVMDetector(cv::HOGDescriptor::getDefaultPeopleDetector());
        const auto openCv = [=](const cv::Mat &bytes, std::array<cv::Mat, 3> &steps) {
            bytes.copyTo(steps[2]);
            cv::Mat luma(size, CV_8U, steps[2].data);
            std::vector<cv::Rect> boxes;
            detector->detectMultiScale(luma, boxes, 0, {8, 8}, {16, 16});
            for (const cv::Rect &box : boxes)
                cv::rectangle(luma, box, 255, 2);
        };
        return {"People boxed in 768x576 I420",
                4,
                Feed::of(raw("I420", size), frameOf(photo_, "I420", size)),
                {chain({"clhogdetect", kSink})},
                {{"OpenCV", {kSink, withSteps(openCv)}}}};
    }

    Job parts() const
    {
        constexpr int kParts = 10;
        constexpr int kAngles = 72;
        const cv::Size size(1280, 1024);
        const cv::Mat picture = frameOf(photo_, "GRAY8", size);
        const cv::Mat part = picture(cv::Rect(576, 448, 128, 128)).clone();
        const auto turn = [part](double degrees, cv::Point2f centre, cv::Mat &onto) {
            const cv::Point2f own(63.5F, 63.5F);
            cv::Mat_<double> map = cv::getRotationMatrix2D(own, degrees, 1);
            map(0, 2) += centre.x - own.x;
            map(1, 2) += centre.y - own.y;
            cv::warpAffine(part, onto, map, onto.size(), cv::INTER_LINEAR, cv::BORDER_TRANSPARENT);
        };
        cv::Mat belt;
        cv::flip(picture, belt, 0);
        for (int index = 0; index < kParts; index++)
            turn(37.0 * index, cv::Point(160 + index % 4 * 320, 180 + index / 4 * 320), belt);

        std::vector<cv::Mat> copies(kAngles);
        for (int index = 0; index < kAngles; index++) {
            copies[index] = cv::Mat(part.size(), CV_8U, cv::mean(part));
            turn(360.0 * index / kAngles, {63.5F, 63.5F}, copies[index]);
        }
        const auto openCv = [=](const cv::Mat &bytes, std::array<cv::Mat, 3> &steps) {
            steps[2] = bytes.reshape(1, size.height).clone();
            cv::matchTemplate(steps[2], copies[0], steps[1], cv::TM_CCOEFF_NORMED);
            for (int index = 1; index < kAngles; index++) {
                cv::matchTemplate(steps[2], copies[index], steps[0], cv::TM_CCOEFF_NORMED);
                cv::max(steps[0], steps[1], steps[1]);
            }
            for (int index = 0; index < kParts; index++) {
                cv::Point best;
                cv::minMaxLoc(steps[1], nullptr, nullptr, nullptr, &best);
                cv::circle(steps[1], best, part.cols / 2, -1, cv::FILLED);
                cv::rectangle(steps[2], cv::Rect(best, part.size()), 255, 2);
            }
        };
        const auto teach = [part](const test::Pipeline &pipeline) {
            test::addTemplate(pipeline.element("it").get(), "part", test::bufferOf(part).get(),
                              test::capsOf(part));
        };
        return {"Ten turned parts in 1280x1024",
                100,
                Feed::of(raw("GRAY8", size), belt),
                {chain({"cltemplatematch name=it method=pose max-matches=10", kSink}), {}, teach},
                {{"OpenCV over 72 angles", {kSink, withSteps(openCv)}}},
                CV_8U,
                kParts};
    }

private:
    const cv::Mat photo_;
};

} // namespace

void benchmarkPixelJobs(Scoreboard &board, const Options &options)
{
    const Jobs jobs(options);
    for (const auto make : {&Jobs::previewAndRecord, &Jobs::sideways, &Jobs::tensor, &Jobs::sensor,
                            &Jobs::people, &Jobs::parts}) {
        if (const Job job = (jobs.*make)(); board.wants(job.title))
            race(board, job);
    }
}

} // namespace clvideo::bench
