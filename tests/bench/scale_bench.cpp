// SPDX-License-Identifier: LGPL-2.1-or-later
#include "bench/libyuv_chain.h"
#include "bench/scale_job.h"
#include "support/zimg.h"

#include <opencv2/core.hpp>

namespace clvideo::bench {
namespace {

using chain::ScaleMethod;

const cv::Size kFullHd(1920, 1080);

Video video(const char *format, cv::Size size)
{
    return {format, size.width, size.height};
}

// zimg has no NV12, and needs aligned rows. So it does the same job in I420, on its own frames.
class ZimgContender final : public Contender {
public:
    ZimgContender(const ScaleJob &job, zimg_cpu_type_e cpu)
        : in_(job.in().image()),
          out_(tightGeometry(*findFormat("I420"), job.out().width, job.out().height)),
          zimg_(test::Zimg::i420(in_.width, in_.height), test::Zimg::i420(out_.width, out_.height),
                job.method(), cpu)
    {
        const HostImage source = job.in().image();
        for (int plane = 0; plane < in_.planeCount; plane++) {
            for (int y = 0; y < in_.planes[plane].rows; y++)
                std::copy_n(source.row(plane, y), in_.planes[plane].rowBytes, in_.row(plane, y));
        }
    }

    void run(const Look &look) override
    {
        zimg_.run(in_, out_);
        look(out_);
    }

private:
    test::AlignedImage in_;
    test::AlignedImage out_;
    test::Zimg zimg_;
};

void compare(Benchmarks &benchmarks, const ScaleJob &job, const std::vector<Entry> &peers)
{
    benchmarks.run(job.title(), job.ours(), peers, {Setting::Warm});
}

void againstLibyuv(Benchmarks &benchmarks, const Video &in, const Video &out, double libyuvTarget,
                   double stockTarget)
{
    const TestPicture picture(in);
    const ScaleJob job(picture, out);
    std::vector<Entry> peers;
    for (const LibyuvChain::Stages &stages : LibyuvChain::ways(in, out)) {
        const auto call = [&picture, chain = std::make_shared<LibyuvChain>(stages)](
                              const uint8_t *bytes, const HostImage &result) {
            chain->run(picture.image(bytes), result);
        };
        peers.push_back(job.peer("libyuv", bareCall(job.work(), call), libyuvTarget));
    }
    peers.push_back(job.stock(stockTarget));
    compare(benchmarks, job, peers);
}

void againstZimg(Benchmarks &benchmarks, cv::Size from, cv::Size to, const Options &options)
{
    const TestPicture nv12(video("NV12", from));
    const TestPicture i420(video("I420", from));
    for (const ScaleMethod method : {ScaleMethod::Bilinear2, ScaleMethod::Lanczos}) {
        const ScaleJob job(nv12, video("NV12", to), method);
        const ScaleJob planar(i420, video("I420", to), method);
        const auto make = [&](Ring) {
            return std::make_unique<ZimgContender>(planar, options.avx2 ? ZIMG_CPU_AUTO
                                                                        : ZIMG_CPU_AUTO_64B);
        };
        compare(benchmarks, job, {planar.peer("zimg, in I420", make, 1.2), job.stock(0)});
    }
}

// These sizes stand for 1080p, 720p and 480p.
void usualWork(Benchmarks &benchmarks, const Options &options, cv::Size large, cv::Size medium,
               cv::Size small)
{
    againstLibyuv(benchmarks, video("YUY2", large), video("BGRx", small), 1.5, 5);
    againstLibyuv(benchmarks, video("NV12", large), video("NV12", medium), 2, 0);
    againstZimg(benchmarks, large, medium, options);
    againstLibyuv(benchmarks, video("YUY2", large), video("NV12", large), 1, 8);
    againstLibyuv(benchmarks, video("BGRx", large), video("NV12", large), 2, 0);
    againstLibyuv(benchmarks, video("NV12", medium), video("BGRx", large), 1.3, 0);
    againstLibyuv(benchmarks, video("NV12", large), {"BGRx", large.height, large.width}, 1.5, 0);
}

} // namespace

void benchmarkScale(Benchmarks &benchmarks, const Options &options)
{
    if (!benchmarks.wantsAny("clconvertscale"))
        return;
    usualWork(benchmarks, options, kFullHd, {1280, 720}, {854, 480});
    // These sizes have no tidy ratio, and their rows are not whole vectors.
    usualWork(benchmarks, options, {1914, 1074}, {1238, 698}, {818, 458});

    for (const PixelFormat *format : allFormats()) {
        const bool fromDecoder =
            format->packing == Packing::Tiles || format->packing == Packing::TenBits;
        if (!fromDecoder || !reference::knowsFormat(format->name))
            continue;
        const TestPicture picture(video(format->name, kFullHd));
        const ScaleJob job(picture, video("BGRx", kFullHd));
        compare(benchmarks, job, {job.stock(10)});
    }

    for (const auto &[from, to] :
         {std::pair{"UYVY", "BGRx"}, {"NV12", "BGRx"}, {"I420", "BGRx"}, {"UYVY", "RGB"}}) {
        const TestPicture picture(video(from, kFullHd));
        const ScaleJob job(picture, video(to, kFullHd));
        const Make converter = element(job.work(), "clyuv2rgb n-threads=1 backend=cpu", "cpu");
        compare(benchmarks, job, {job.peer("clyuv2rgb", converter, 1)});
    }
}

} // namespace clvideo::bench
