// SPDX-License-Identifier: LGPL-2.1-or-later
// These benchmarks time tone mapping beside FFmpeg's filters.
#include "bench/scale_job.h"
#include "image/pixel_format.h"

#include <stdexcept>

extern "C" {
#include <libavfilter/buffersink.h>
#include <libavfilter/buffersrc.h>
#include <libavutil/imgutils.h>
}

namespace clvideo::bench {
namespace {

using chain::ScaleMethod;

template <typename Object, void (*Free)(Object **)>
struct Freeing {
    void operator()(Object *object) const { Free(&object); }
};
using Graph = std::unique_ptr<AVFilterGraph, Freeing<AVFilterGraph, avfilter_graph_free>>;
using AvFrame = std::unique_ptr<AVFrame, Freeing<AVFrame, av_frame_free>>;

void check(int status)
{
    if (status < 0)
        throw std::runtime_error("FFmpeg's filters failed with " + std::to_string(status));
}

// These are the filters of FFmpeg's manual, from I420_10LE to I420.
class FfmpegContender final : public Contender {
public:
    explicit FfmpegContender(const TestPicture &picture)
    {
        const HostImage image = picture.image();
        const std::string transfer =
            picture.video().colorimetry == "bt2100-pq" ? "smpte2084" : "arib-std-b67";
        const std::string filters =
            "buffer@in=pix_fmt=yuv420p10le:time_base=1/30:video_size=" +
            std::to_string(image.width) + "x" + std::to_string(image.height) +
            ",zscale=tin=" + transfer +
            ":pin=bt2020:min=bt2020nc:rin=tv:t=linear:p=bt2020:npl=203,format=gbrpf32le,"
            "zscale=p=bt709,tonemap=mobius:desat=0:peak=4.93,zscale=t=bt709:m=bt709:r=tv,"
            "format=yuv420p,buffersink@out";
        graph_->nb_threads = 1;
        AVFilterInOut *inputs = nullptr;
        AVFilterInOut *outputs = nullptr;
        check(avfilter_graph_parse2(graph_.get(), filters.c_str(), &inputs, &outputs));
        check(avfilter_graph_config(graph_.get(), nullptr));

        in_->format = AV_PIX_FMT_YUV420P10LE;
        in_->width = image.width;
        in_->height = image.height;
        check(av_frame_get_buffer(in_.get(), kCacheLine));
        for (int plane = 0; plane < image.planeCount; plane++) {
            const PlaneShape &shape = image.planes[plane];
            av_image_copy_plane(in_->data[plane], in_->linesize[plane], image.data[plane],
                                shape.stride, shape.rowBytes, shape.rows);
        }
    }

    void run(const Look &look) override
    {
        const AvFrame out(av_frame_alloc());
        check(av_buffersrc_write_frame(avfilter_graph_get_filter(graph_.get(), "buffer@in"),
                                       in_.get()));
        check(av_buffersink_get_frame(avfilter_graph_get_filter(graph_.get(), "buffersink@out"),
                                      out.get()));
        HostImage image{tightGeometry(*findFormat("I420"), out->width, out->height)};
        for (int plane = 0; plane < image.planeCount; plane++) {
            image.data[plane] = out->data[plane];
            image.planes[plane].stride = out->linesize[plane];
        }
        look(image);
    }

private:
    const Graph graph_{avfilter_graph_alloc()};
    const AvFrame in_{av_frame_alloc()};
};

void toNv12(Benchmarks &benchmarks, const char *colorimetry)
{
    // Its curve is another one, so only the general look can agree.
    constexpr double kLargestError = 15;
    const TestPicture planar({"I420_10LE", 1920, 1080, colorimetry});
    const ScaleJob theirs(planar, {"I420", 1920, 1080});
    const Entry ffmpeg = theirs.peer(
        "FFmpeg, to I420", [&](Ring) { return std::make_unique<FfmpegContender>(planar); }, 10,
        kLargestError);
    for (const char *format : {"I420_10LE", "P010_10LE"}) {
        const TestPicture picture(planar.video().as(format));
        const ScaleJob job(picture, {"NV12", 1920, 1080}, ScaleMethod::Auto);
        benchmarks.run(job.title(), job.ours(), {ffmpeg}, {Setting::Warm});
    }
}

void fromUltraHd(Benchmarks &benchmarks)
{
    const TestPicture large({"P010_10LE", 3840, 2160, "bt2100-pq"});
    const TestPicture usual({"P010_10LE", 1920, 1080, "bt2100-pq"});
    const ScaleJob job(large, {"BGRx", 1920, 1080}, ScaleMethod::Auto);
    const ScaleJob other(usual, {"NV12", 1920, 1080}, ScaleMethod::Auto);
    Entry peer = other.ours();
    peer.name = "ours, 1080p to NV12";
    peer.target = 1 / 1.5;
    benchmarks.run(job.title(), job.ours(), {peer}, {Setting::Warm});
}

// The difference between the two times is the delay that new metadata brings.
void withNewMetadata(Benchmarks &benchmarks, const std::string &backend)
{
    const TestPicture picture({"P010_10LE", 1920, 1080, "bt2100-pq"});
    const auto entry = [&](const char *name, int step) {
        const auto make = [&, step](Ring ring) {
            const std::string caps = capsOf(picture.video());
            const auto harness = std::make_shared<test::Harness>(
                "clconvertscale n-threads=1 backend=" + backend, caps, "video/x-raw,format=NV12");
            return calling([&picture, harness, caps, step, peak = 1000]() mutable {
                peak = 1000 + (peak + step) % 1000;
                harness->setInput(caps + ",content-light-level=(string)" + std::to_string(peak) +
                                  ":400");
                harness->process(picture.buffer());
            })(ring);
        };
        return Entry{name, make, [](const HostImage &) { return ""; }};
    };
    benchmarks.run("clconvertscale, new HDR metadata for each frame, " + backend, entry("", 1),
                   {entry("the same metadata", 0)}, {Setting::Warm});
}

} // namespace

void benchmarkHdr(Benchmarks &benchmarks)
{
    if (!benchmarks.wantsAny("clconvertscale"))
        return;
    toNv12(benchmarks, "bt2100-pq");
    toNv12(benchmarks, "bt2100-hlg");
    fromUltraHd(benchmarks);
    withNewMetadata(benchmarks, "cpu");
    withNewMetadata(benchmarks, "opencl");
}

} // namespace clvideo::bench
