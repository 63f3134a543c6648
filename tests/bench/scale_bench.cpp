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
          zimg_(decoded(in_), decoded(out_), job.method(), cpu)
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
    static test::Zimg::Format decoded(const HostImage &image)
    {
        test::Zimg::Format format = test::Zimg::i420(image.width, image.height);
        format.chroma_location = ZIMG_CHROMA_LEFT;
        return format;
    }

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
    const bool hasMatrix = findFormat(in.format)->isRgb() != findFormat(out.format)->isRgb();
    const TestPicture picture(hasMatrix ? in.inBt601() : in);
    const ScaleJob job(picture, hasMatrix ? out.inBt601() : out);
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

// The job must be in I420.
Entry zimg(const ScaleJob &job, const Options &options, double target)
{
    const auto make = [&job, cpu = options.avx2 ? ZIMG_CPU_AUTO : ZIMG_CPU_AUTO_64B](Ring) {
        return std::make_unique<ZimgContender>(job, cpu);
    };
    return job.peer("zimg, in I420", make, target);
}

void againstZimg(Benchmarks &benchmarks, cv::Size from, cv::Size to, const Options &options)
{
    const TestPicture nv12(video("NV12", from));
    const TestPicture i420(video("I420", from));
    for (const ScaleMethod method : {ScaleMethod::Bilinear2, ScaleMethod::Lanczos}) {
        const ScaleJob job(nv12, video("NV12", to), method);
        const ScaleJob planar(i420, video("I420", to), method);
        compare(benchmarks, job, {zimg(planar, options, 1.2), job.stock(0)});
    }
}

Entry videoscale(const ScaleJob &job, const std::string &method, double target)
{
    return job.peer("videoscale " + method,
                    element(job.work(), "videoscale n-threads=1 method=" + method), target);
}

// These rows have our default method.
void thumbnails(Benchmarks &benchmarks, const Options &options)
{
    const TestPicture i420(video("I420", kFullHd));
    const TestPicture nv12(video("NV12", kFullHd));
    for (const TestPicture *picture : {&i420, &nv12}) {
        const char *format = picture->video().format.c_str();
        const ScaleJob half(*picture, video(format, kFullHd / 2), ScaleMethod::Auto);
        const auto box = [picture, chain = std::make_shared<LibyuvChain>(
                                       LibyuvChain::Stages{picture->video(), half.out()},
                                       libyuv::kFilterBox)](const uint8_t *bytes,
                                                            const HostImage &result) {
            chain->run(picture->image(bytes), result);
        };
        compare(benchmarks, half,
                {half.peer("libyuv's box", bareCall(half.work(), box), 1),
                 videoscale(half, "bilinear", 2)});

        for (const int times : {3, 4, 6}) {
            const ScaleJob job(*picture, video(format, kFullHd / times), ScaleMethod::Auto);
            const ScaleJob planar(i420, video("I420", kFullHd / times), ScaleMethod::Bilinear2);
            compare(benchmarks, job,
                    {videoscale(job, "bilinear2", 3), zimg(planar, options, 1.5),
                     videoscale(job, "bilinear", 1)});
        }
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
    againstLibyuv(benchmarks, video("BGRx", large), video("NV12", large), 1.3, 0);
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

    thumbnails(benchmarks, options);
    {
        const TestPicture opaque(video("BGRA", kFullHd));
        const ScaleJob job(opaque, video("BGRA", {1280, 720}));
        compare(benchmarks, job, {job.stock(0)});
    }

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
