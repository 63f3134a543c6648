// SPDX-License-Identifier: LGPL-2.1-or-later
// These benchmarks run the jobs of docs/recipes.md from end to end, with their codecs.
#include "bench/boxes.h"
#include "bench/ffmpeg.h"
#include "bench/job.h"
#include "support/photo.h"

namespace clvideo::bench {
namespace {

constexpr const char *kEncoder =
    "queue name=codec ! x264enc speed-preset=ultrafast tune=zerolatency ! fakesink name=out";
const cv::Size kPreview(640, 360);

// The camera pans over the photograph. A frame is decoded as soon as it has come.
Feed clipOf(const cv::Mat &photo, cv::Size size, bool hdr)
{
    constexpr int kFrames = 30;
    constexpr int kPan = 4;
    const cv::Mat wide = frameOf(photo, "BGR", {size.width + kPan * kFrames, size.height});
    const std::string colors = hdr ? "colorimetry=bt2100-hlg" : "colorimetry=bt709";
    const std::string coded = hdr ? "video/x-h265" : "video/x-h264";
    Feed feed{coded + ",stream-format=byte-stream,alignment=au,framerate=30/1," + colors +
                  cv::format(",width=%d,height=%d", size.width, size.height),
              {},
              std::string(hdr ? "avdec_h265" : "avdec_h264") + " thread-type=slice"};
    test::Harness encoder(
        chain({"clconvertscale name=it", raw(hdr ? "I420_10LE" : "I420", size) + "," + colors,
               std::string(hdr ? "x265enc bitrate=20000" : "x264enc bitrate=4000") +
                   " speed-preset=ultrafast tune=zerolatency"}),
        raw("BGR", size), coded + ",stream-format=byte-stream");
    for (int frame = 0; frame < kFrames; frame++) {
        encoder.pushNext(test::bufferOf(wide({{kPan * frame, 0}, size})));
        feed.buffers.emplace_back(gst_harness_pull(encoder.get()), Release());
    }
    return feed;
}

// Calls `change` for each buffer that leaves the named element. It may return another buffer.
void intercept(const test::Pipeline &pipeline, const char *name,
               std::function<GstBuffer *(GstBuffer *, GstVideoInfo &)> change)
{
    using Change = decltype(change);
    gst_pad_add_probe(
        Ref<GstPad>(gst_element_get_static_pad(pipeline.element(name).get(), "src")).get(),
        GST_PAD_PROBE_TYPE_BUFFER,
        [](GstPad *pad, GstPadProbeInfo *info, gpointer data) {
            GstVideoInfo video;
            gst_video_info_from_caps(&video, Ref<GstCaps>(gst_pad_get_current_caps(pad)).get());
            info->data = (*static_cast<Change *>(data))(GST_PAD_PROBE_INFO_BUFFER(info), video);
            return GST_PAD_PROBE_OK;
        },
        new Change(std::move(change)), [](gpointer data) { delete static_cast<Change *>(data); });
}

// A decoder copies each frame unless the next element takes video meta.
void takeAnyStrides(const test::Pipeline &pipeline, const char *name)
{
    gst_pad_add_probe(
        Ref<GstPad>(gst_element_get_static_pad(pipeline.element(name).get(), "sink")).get(),
        GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM,
        [](GstPad *, GstPadProbeInfo *info, gpointer) {
            GstQuery *query = GST_PAD_PROBE_INFO_QUERY(info);
            if (GST_QUERY_TYPE(query) != GST_QUERY_ALLOCATION)
                return GST_PAD_PROBE_OK;
            gst_query_add_allocation_meta(query, GST_VIDEO_META_API_TYPE, nullptr);
            return GST_PAD_PROBE_HANDLED;
        },
        nullptr, nullptr);
}

// Gives the element's frames these detections, as a model would.
std::function<void(const test::Pipeline &)> detecting(const std::vector<Rect> &boxes)
{
    return [boxes](const test::Pipeline &pipeline) {
        intercept(pipeline, "model", [boxes](GstBuffer *buffer, GstVideoInfo &) {
            buffer = gst_buffer_make_writable(buffer);
            for (const auto &[x, y, width, height] : boxes)
                gst_buffer_add_video_region_of_interest_meta(buffer, "person", x, y, width, height);
            return buffer;
        });
    };
}

// Maps the three planes of a frame for OpenCV.
class Planes {
public:
    Planes(GstBuffer *buffer, GstVideoInfo &info, GstMapFlags flags)
    {
        if (!gst_video_frame_map(&frame_, &info, buffer, flags))
            throw std::runtime_error("a frame does not map");
    }
    Planes(const Planes &) = delete;
    Planes &operator=(const Planes &) = delete;
    ~Planes() { gst_video_frame_unmap(&frame_); }

    cv::Mat operator[](int plane) const
    {
        return {GST_VIDEO_FRAME_COMP_HEIGHT(&frame_, plane),
                GST_VIDEO_FRAME_COMP_WIDTH(&frame_, plane),
                GST_VIDEO_FRAME_COMP_DEPTH(&frame_, plane) > 8 ? CV_16U : CV_8U, frame_.data[plane],
                static_cast<size_t>(frame_.info.stride[plane])};
    }

private:
    GstVideoFrame frame_{};
};

// Both sides may bin, and correct the lens only once, straight to the small size.
Job robot(const cv::Mat &photo)
{
    cv::Mat places(kPreview, CV_32FC2);
    places.forEach<cv::Point2f>([](cv::Point2f &place, const int *at) {
        const cv::Point2d ray = (cv::Point2d(at[1], at[0]) - cv::Point2d(319.5, 179.5)) * 3 / 1100;
        const double squared = ray.dot(ray);
        place =
            ray * (1 - 0.3 * squared + 0.09 * squared * squared) * 1100 + cv::Point2d(959.5, 539.5);
    });
    const auto openCv = [&places](bool bins) {
        std::array<cv::Mat, 2> map;
        cv::convertMaps(bins ? places / 2 - cv::Scalar::all(0.25) : places, {}, map[0], map[1],
                        CV_16SC2);
        return withSteps(
            [=, colors = std::array<cv::Mat, 4>(), rgb = cv::Mat(),
             preview = cv::Mat()](const cv::Mat &bytes, std::array<cv::Mat, 3> &steps) mutable {
                for (size_t row = 0; bins && row < 2; row++)
                    cv::split(cv::Mat(kFullHd / 2, CV_8UC2, bytes.data + row * kFullHd.width,
                                      size_t{2} * kFullHd.width),
                              &colors[2 * row]);
                if (bins)
                    cv::merge(std::array{colors[3], colors[1], colors[0]}, steps[0]);
                else
                    cv::cvtColor(bytes.reshape(1, kFullHd.height), steps[0], cv::COLOR_BayerRG2RGB);
                cv::remap(steps[0], rgb, map[0], map[1], cv::INTER_LINEAR);
                cv::cvtColor(rgb, preview, cv::COLOR_RGB2BGRA);
                toLetterbox(rgb, steps[1], steps[2]);
            });
    };
    return {"A robot: Bayer to a tensor and a preview",
            5,
            Feed::of(test::bayerCaps("bggr", kFullHd.width, kFullHd.height),
                     mosaicOf(frameOf(photo, "BGR", kFullHd))),
            {chain({"cldebayer binning=2", raw("BGRx", kFullHd / 2),
                    "clwarp camera-matrix=<550,550,479.5,269.5> distortion=<-0.3,0.09,0,0,0>",
                    raw("BGRx", kPreview), "tee name=t", "fakesink name=second t.",
                    "cltensor width=640 height=640", kAppSink})},
            {{"OpenCV", {kAppSink, openCv(false)}}, {"OpenCV", {kAppSink, openCv(true)}}},
            CV_32F};
}

Job wall(const cv::Mat &photo)
{
    const std::vector<Rect> people = randomBoxes(10, 1);
    const std::vector<cv::Rect> masks = {
        {100, 100, 256, 128}, {1200, 160, 128, 256}, {400, 700, 320, 192}, {1400, 800, 128, 128}};
    std::string text;
    std::string places;
    for (int cell = 0; cell < 4; cell++) {
        text += cv::format("%d,%d,%d,%d;", masks[cell].x, masks[cell].y, masks[cell].width,
                           masks[cell].height);
        places +=
            cv::format(" sink_%d::xpos=%d sink_%d::ypos=%d sink_%d::width=960 sink_%d::height=540",
                       cell, cell % 2 * 960, cell, cell / 2 * 540, cell, cell);
    }
    const auto draw = [=](const test::Pipeline &pipeline) {
        intercept(
            pipeline, "model",
            [=, blocks = cv::Mat()](GstBuffer *buffer, GstVideoInfo &info) mutable {
                buffer = gst_buffer_make_writable(buffer);
                const Planes planes(buffer, info, GST_MAP_READWRITE);
                for (int plane = 0; plane < 3; plane++) {
                    const int step = plane == 0 ? 1 : 2;
                    for (const cv::Rect &mask : masks) {
                        const cv::Mat area = planes[plane]({mask.tl() / step, mask.size() / step});
                        cv::resize(area, blocks,
                                   mask.size() * 8 / std::max(mask.width, mask.height), 0, 0,
                                   cv::INTER_AREA);
                        cv::resize(blocks, area, area.size(), 0, 0, cv::INTER_NEAREST);
                    }
                    for (const auto &[x, y, width, height] : people) {
                        cv::rectangle(planes[plane],
                                      cv::Rect(x / step, y / step, width / step, height / step),
                                      160, 2 / step);
                        if (plane == 0)
                            cv::putText(planes[plane], "person", {x, y}, cv::FONT_HERSHEY_PLAIN, 1,
                                        235);
                    }
                }
                return buffer;
            });
    };
    const auto way = [](const std::string &each, const std::string &mixer,
                        const std::string &last) {
        const std::string other = " SOURCE ! " + each + " ! wall.";
        return chain({each, mixer + " name=wall", raw("I420", kFullHd), "identity name=model",
                      "clockoverlay", last, kEncoder}) +
               other + other + other;
    };
    const std::string stock = "compositor background=black" + places;
    return {"A wall: four cameras, masks, boxes, a clock",
            3,
            clipOf(photo, kFullHd, false),
            {way("identity", "clcompositor layout=grid", "cloverlay masks=" + text),
             {},
             detecting(people)},
            {{"GStreamer and OpenCV", {way("identity", stock, "identity"), {}, draw}},
             {"GStreamer and OpenCV",
              {way(chain({"videoscale", raw("I420", kFullHd / 2)}), stock, "identity"), {}, draw}}},
            CV_8U,
            static_cast<int>(people.size()),
            masks};
}

// FFmpeg scales first, and so maps the tones of as few pixels as we do.
Job phone(const cv::Mat &photo)
{
    const cv::Size size(3840, 2160);
    const std::string upright = raw("I420", {720, 1280}) + ",colorimetry=bt709";
    const auto filter = [=](const std::string &scaler) {
        return [=](const test::Pipeline &pipeline) {
            const auto filters = std::make_shared<FfmpegToneMapper>(
                Size{size.width, size.height}, false, 0, scaler, "transpose=clock,");
            takeAnyStrides(pipeline, "filters");
            intercept(pipeline, "filters", [=](GstBuffer *buffer, GstVideoInfo &info) {
                const Ref<GstBuffer> in(buffer);
                const Planes planes(buffer, info, GST_MAP_READ);
                HostImage image{{size.width, size.height, {}, false, 3}};
                for (int plane = 0; plane < 3; plane++) {
                    image.data[plane] = planes[plane].data;
                    image.planes[plane] = {static_cast<int>(planes[plane].step),
                                           2 * planes[plane].cols, planes[plane].rows};
                }
                const HostImage mapped = filters->map(image);
                GstVideoInfo outInfo = test::videoInfo(upright);
                GstBuffer *out = gst_buffer_new_allocate(nullptr, outInfo.size, nullptr);
                gst_buffer_copy_into(out, buffer, GST_BUFFER_COPY_TIMESTAMPS, 0, -1);
                const Planes to(out, outInfo, GST_MAP_WRITE);
                for (int plane = 0; plane < 3; plane++)
                    cv::Mat(to[plane].size(), CV_8U, mapped.data[plane],
                            mapped.planes[plane].stride)
                        .copyTo(to[plane]);
                return out;
            });
        };
    };
    const std::string ffmpeg = chain(
        {"identity name=filters", "capssetter join=false replace=true caps=" + upright, kEncoder});
    return {"A phone: sideways 4K HLG to 720p",
            6,
            clipOf(photo, size, true),
            {chain({"clconvertscale video-direction=90r", upright, kEncoder})},
            {{"FFmpeg", {ffmpeg, {}, filter("zscale=w=1280:h=720:f=bilinear,")}},
             {"FFmpeg", {ffmpeg, {}, filter("scale=1280:720:flags=bilinear,")}}}};
}

Job twoStages(const cv::Mat &photo)
{
    static constexpr int kSide = 224;
    const std::vector<Rect> boxes = randomBoxes(20, 1);
    // This scales the planes of an area of a frame, and then converts them.
    const auto toRgb = [](const Planes &in, const cv::Rect &area, cv::Size size, cv::Mat &yuv,
                          cv::Mat &rgb) {
        yuv.create(size.height * 3 / 2, size.width, CV_8U);
        cv::resize(in[0](area), cv::Mat(size, CV_8U, yuv.data), size);
        for (int plane = 1; plane < 3; plane++)
            cv::resize(in[plane]({area.tl() / 2, area.size() / 2}),
                       cv::Mat(size / 2, CV_8U, yuv.data + size.area() * (3 + plane) / 4),
                       size / 2);
        cv::cvtColor(yuv, rgb, cv::COLOR_YUV2RGB_I420);
    };
    const auto tensor = std::make_shared<cv::Mat>();
    const auto openCv = [=](const test::Pipeline &pipeline) {
        intercept(pipeline, "model",
                  [=, steps = std::array<cv::Mat, 6>(),
                   batch = cv::Mat(3 * kSide * 20, kSide, CV_32F)](GstBuffer *buffer,
                                                                   GstVideoInfo &info) mutable {
                      const Planes in(buffer, info, GST_MAP_READ);
                      toRgb(in, {{}, kFullHd}, kPreview, steps[0], steps[1]);
                      toLetterbox(steps[1], steps[2], *tensor);
                      int top = 0;
                      for (const auto &[x, y, width, height] : boxes) {
                          toRgb(in, {x, y, width, height}, {kSide, kSide}, steps[3], steps[4]);
                          cv::Mat slot = batch.rowRange(top, top + 3 * kSide);
                          toLetterbox(steps[4], steps[5], slot);
                          top += 3 * kSide;
                      }
                      return buffer;
                  });
    };
    return {"Two stages: a tensor, and 20 boxes to a batch",
            3,
            clipOf(photo, kFullHd, false),
            {chain({"identity name=model", "tee name=t", "cltensor width=640 height=640",
                    kAppSink + std::string(" t."),
                    "cltensor source=regions batch=20 width=224 height=224 fit=stretch",
                    "fakesink name=second"}),
             {},
             detecting(boxes)},
            {{"OpenCV",
              {chain({"identity name=model", kAppSink}),
               [tensor](const cv::Mat &) { return *tensor; }, openCv}}},
            CV_32F};
}

Job transcode(const cv::Mat &photo)
{
    const std::string rest = chain({raw("I420", {1280, 720}), kEncoder});
    return {"A plain transcode to 720p",
            2,
            clipOf(photo, kFullHd, false),
            {chain({"clconvertscale", rest})},
            {{"GStreamer", {chain({"videoscale", rest})}}}};
}

} // namespace

void benchmarkWholeJobs(Scoreboard &board, const Options &options)
{
    // Making a job's clip takes long, so the filter sees its title first.
    const std::array<std::pair<const char *, Job (*)(const cv::Mat &)>, 5> jobs = {
        {{"A robot", robot},
         {"A wall", wall},
         {"A phone", phone},
         {"Two stages", twoStages},
         {"A plain transcode", transcode}}};
    const cv::Mat photo = test::loadPhoto(options.picture);
    for (const auto &[title, make] : jobs) {
        if (board.wants(title))
            race(board, make(photo));
    }
}

} // namespace clvideo::bench
