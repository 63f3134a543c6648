// SPDX-License-Identifier: LGPL-2.1-or-later
// Times clcompositor and cloverlay.
#include "bench/boxes.h"
#include "bench/scale_job.h"
#include "support/mixer.h"

#include <libyuv.h>
#include <opencv2/imgproc.hpp>

#include <deque>

namespace clvideo::bench {
namespace {

constexpr const char *kOurMixer = "clcompositor backend=cpu n-threads=1 background=black";
constexpr const char *kStockMixer = "compositor max-threads=1 background=black";
constexpr const char *kOurOverlay = "cloverlay name=it backend=cpu n-threads=1";

const Video kCamera{"NV12", 1920, 1080};

cv::Mat firstPlaneOf(const HostImage &image)
{
    const PlaneShape &plane = image.planes[0];
    return {plane.rows, plane.rowBytes, CV_8U, image.data[0], static_cast<size_t>(plane.stride)};
}

// All contenders must give nearly the picture of the first.
std::function<std::string(const HostImage &)> likeTheFirst()
{
    return [first = std::make_shared<cv::Mat>()](const HostImage &image) -> std::string {
        if (first->empty())
            *first = firstPlaneOf(image).clone();
        const double psnr = cv::PSNR(*first, firstPlaneOf(image));
        return psnr > 35 ? "" : "its PSNR is " + std::to_string(psnr);
    };
}

Ref<GstBuffer> copyFor(test::Harness &harness, const Ref<GstBuffer> &frame)
{
    Ref<GstBuffer> copy = harness.offersPool() ? harness.pooledBuffer()
                                               : Ref<GstBuffer>(gst_buffer_copy_deep(frame.get()));
    const test::Mapping bytes(frame.get());
    gst_buffer_fill(copy.get(), 0, bytes.data(), bytes.size());
    return copy;
}

struct Layer {
    Video video;
    Ref<GstBuffer> frame;
    Rect place;
};

// Each layer has its own memory. `scaler` may come before the mixer, and `converter` after it.
class Wall final : public Contender {
public:
    struct Steps {
        const char *mixer;
        Video mixed;
        const char *scaler = nullptr;
        std::optional<Video> converted{};
    };

    Wall(const std::vector<Layer> &layers, const Steps &steps)
        : outCaps_(capsOf(steps.converted.value_or(steps.mixed))),
          mixer_(steps.mixer, capsOf(steps.mixed))
    {
        for (const auto &[video, frame, place] : layers) {
            const std::string caps =
                capsOf(steps.scaler ? Video{video.format, place.width, place.height} : video);
            test::Harness &input =
                mixer_.add(caps, cv::format("xpos=%d ypos=%d width=%d height=%d", place.x, place.y,
                                            place.width, place.height));
            frames_.push_back(copyFor(
                steps.scaler ? scalers_.emplace_back(steps.scaler, capsOf(video), caps) : input,
                frame));
        }
        if (steps.converted)
            converter_.emplace("videoconvert n-threads=1 dither=none", capsOf(steps.mixed),
                               outCaps_);
    }

    void run(const Look &look) override
    {
        std::vector<Ref<GstBuffer>> scaled;
        std::vector<GstBuffer *> inputs;
        for (size_t index = 0; index < frames_.size(); index++) {
            if (!scalers_.empty())
                scaled.push_back(
                    scalers_[index].process(Ref<GstBuffer>(gst_buffer_ref(frames_[index].get()))));
            inputs.push_back((scalers_.empty() ? frames_ : scaled)[index].get());
        }
        Ref<GstBuffer> out = mixer_.mix(inputs);
        if (converter_)
            out = converter_->process(std::move(out));
        look(test::Mapping(out.get()).image(outCaps_));
    }

private:
    const std::string outCaps_;
    test::Mixer mixer_;
    std::deque<test::Harness> scalers_;
    std::optional<test::Harness> converter_;
    std::vector<Ref<GstBuffer>> frames_;
};

Make wall(const std::vector<Layer> &layers, const Wall::Steps &steps)
{
    return [&layers, steps](Ring) { return std::make_unique<Wall>(layers, steps); };
}

void raceGrid(Benchmarks &benchmarks, const TestPicture &camera, int side)
{
    const int width = kCamera.width / side;
    const int height = kCamera.height / side;
    std::vector<Layer> layers;
    std::vector<std::vector<uint8_t>> copies;
    for (int cell = 0; cell < side * side; cell++) {
        layers.push_back(
            {kCamera, camera.buffer(), {cell % side * width, cell / side * height, width, height}});
        copies.push_back(test::Mapping(camera.buffer().get()).bytes());
    }
    const Work work{capsOf(kCamera), capsOf(kCamera), camera.buffer()};
    const Call intoPlace = [&](const uint8_t *, const HostImage &out) {
        for (size_t cell = 0; cell < layers.size(); cell++) {
            const HostImage in = camera.image(copies[cell].data());
            const Rect &place = layers[cell].place;
            libyuv::NV12Scale(in.data[0], in.planes[0].stride, in.data[1], in.planes[1].stride,
                              in.width, in.height, out.row(0, place.y) + place.x,
                              out.planes[0].stride, out.row(1, place.y / 2) + place.x,
                              out.planes[1].stride, width, height, libyuv::kFilterBox);
        }
    };
    const auto check = likeTheFirst();
    benchmarks.run(
        "clcompositor " + std::to_string(side * side) + " of NV12 1920x1080 to a wall",
        {"clcompositor", wall(layers, {kOurMixer, kCamera}), check},
        {{"compositor", wall(layers, {kStockMixer, kCamera}), check, side == 2 ? 15.0 : 8.0},
         side == 2 ? Entry{"libyuv into place", bareCall(work, intoPlace), check, 1}
                   : Entry{"bilinear2, then compositor",
                           wall(layers,
                                {kStockMixer, kCamera, "videoscale method=bilinear2 n-threads=1"}),
                           check, 1.5}},
        {Setting::Warm});
}

// No pixel of the layer is opaque or clear, so nothing can be skipped. The stock compositor takes
// alpha only if its output has alpha too.
void raceLayer(Benchmarks &benchmarks, const TestPicture &camera)
{
    const Video rgb = kCamera.as("BGRA");
    const Rect whole{0, 0, rgb.width, rgb.height};
    std::vector<Layer> layers;
    layers.push_back({kCamera, camera.buffer(), whole});
    layers.push_back(
        {rgb, Ref<GstBuffer>(gst_buffer_copy_deep(TestPicture(rgb).buffer().get())), whole});
    {
        const test::Mapping bytes(layers.back().frame.get(), GST_MAP_WRITE);
        cv::Mat pixels(rgb.height, rgb.width, CV_8UC4, bytes.data());
        cv::flip(pixels, pixels, 1);
        pixels.forEach<cv::Vec4b>(
            [](cv::Vec4b &pixel, const int *at) { pixel[3] = 1 + (at[0] + at[1]) / 12; });
    }
    for (const Video &out : {kCamera, rgb}) {
        const auto check = likeTheFirst();
        std::vector<Entry> peers;
        for (const char *mixed : {"BGRA", "AYUV", "A420"}) {
            const bool converts = out.format != mixed;
            peers.push_back({"compositor",
                             wall(layers, {kStockMixer, out.as(mixed), nullptr,
                                           converts ? std::optional(out) : std::nullopt}),
                             check, 4});
        }
        benchmarks.run("clcompositor BGRA over NV12 1920x1080, to " + out.format,
                       {"clcompositor", wall(layers, {kOurMixer, out}), check}, peers,
                       {Setting::Warm});
    }
}

// Draws on one frame again and again.
class InPlace final : public Contender {
public:
    InPlace(const std::string &description, const Ref<GstBuffer> &model)
        : harness_(description, caps_, caps_), frame_(copyFor(harness_, model))
    {
        gst_buffer_copy_into(frame_.get(), model.get(), GST_BUFFER_COPY_META, 0, -1);
        GST_BUFFER_PTS(frame_.get()) = 0;
    }

    void run(const Look &look) override
    {
        frame_ = harness_.process(std::move(frame_));
        look(test::Mapping(frame_.get()).image(caps_));
    }

private:
    const std::string caps_ = capsOf(kCamera);
    test::Harness harness_;
    Ref<GstBuffer> frame_;
};

Make inPlace(const std::string &description, const Ref<GstBuffer> &model)
{
    return [description, &model](Ring) { return std::make_unique<InPlace>(description, model); };
}

void raceBoxes(Benchmarks &benchmarks, const TestPicture &camera)
{
    const Ref<GstBuffer> frame(gst_buffer_copy(camera.buffer().get()));
    double score = 0.5;
    for (const Rect &box : randomBoxes(20, 1)) {
        gst_video_region_of_interest_meta_add_param(
            gst_buffer_add_video_region_of_interest_meta(frame.get(), "person", box.x, box.y,
                                                         box.width, box.height),
            gst_structure_new("detection", "confidence", G_TYPE_DOUBLE, score += 0.02, nullptr));
    }
    std::string masks = " masks=";
    for (int face = 0; face < 5; face++)
        masks += cv::format("%d,%d,128,128;", 100 + 350 * face, 150 + 170 * face);
    const auto changes = [&](bool expected) {
        return [&camera, expected](const HostImage &image) {
            return (cv::norm(firstPlaneOf(image), firstPlaneOf(camera.image())) > 0) == expected
                       ? ""
                       : "it differs";
        };
    };
    const Work work{capsOf(kCamera), capsOf(kCamera), camera.buffer()};
    const Call copy = [bytes = gst_buffer_get_size(frame.get())](const uint8_t *in,
                                                                 const HostImage &out) {
        std::memcpy(out.data[0], in, bytes);
    };
    benchmarks.run("cloverlay 20 boxes with captions, and 5 faces",
                   {"cloverlay", inPlace(kOurOverlay + masks, frame), changes(true)},
                   {{"one copy of the frame", bareCall(work, copy), changes(false), 1}},
                   {Setting::Warm});
}

void raceSubtitles(Benchmarks &benchmarks, const TestPicture &camera)
{
    // The harness takes the first free sink pad that it finds, which must not be the one for text.
    const auto subtitles = [](const std::string &after) {
        return "textoverlay name=text font-desc=\"Sans 18\" text=\"Two lines of subtitles, as long "
               "as\n"
               "those of a film usually are.\" ! " +
               after + " identity ! text.video_sink";
    };
    const Ref<GstBuffer> frame = camera.buffer();
    const auto check = likeTheFirst();
    benchmarks.run("cloverlay two lines of textoverlay's subtitles",
                   {"cloverlay", inPlace(subtitles(kOurOverlay), frame), check},
                   {{"textoverlay alone", inPlace(subtitles("identity"), frame), check, 5}},
                   {Setting::Warm});
}

} // namespace

void benchmarkWalls(Benchmarks &benchmarks)
{
    const TestPicture camera(kCamera);
    if (benchmarks.wantsAny("clcompositor")) {
        for (const int side : {2, 4})
            raceGrid(benchmarks, camera, side);
        raceLayer(benchmarks, camera);
    }
    if (benchmarks.wantsAny("cloverlay")) {
        raceBoxes(benchmarks, camera);
        raceSubtitles(benchmarks, camera);
    }
}

} // namespace clvideo::bench
