// SPDX-License-Identifier: LGPL-2.1-or-later
// These benchmarks time tone mapping beside FFmpeg's filters.
#include "bench/ffmpeg.h"
#include "bench/scale_job.h"
#include "opencl/host_block.h"

#include <deque>

namespace clvideo::bench {
namespace {

using chain::ScaleMethod;

class FfmpegContender final : public Contender {
public:
    explicit FfmpegContender(const TestPicture &picture)
        : in_(picture.image()),
          filters_({in_.width, in_.height}, picture.video().colorimetry == "bt2100-pq", 1)
    {
        // FFmpeg would copy rows that are not aligned.
        for (int plane = 0; plane < in_.planeCount; plane++) {
            const size_t bytes = in_.planes[plane].span();
            in_.data[plane] =
                std::copy_n(in_.data[plane], bytes, planes_.emplace_back(bytes).data()) - bytes;
        }
    }

    void run(const Look &look) override { look(filters_.map(in_)); }

private:
    std::deque<opencl::HostBlock> planes_;
    HostImage in_;
    FfmpegToneMapper filters_;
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
