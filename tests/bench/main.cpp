// SPDX-License-Identifier: LGPL-2.1-or-later
// See tools/bench for its usage.
#include "bench/scoreboard.h"
#include "support/harness.h"

#include <hwy/targets.h>
#include <libyuv/cpu_id.h>
#include <opencv2/core.hpp>

#include <iostream>

using namespace clvideo;

namespace {

// The plugin follows this setting if it shares Highway's library with this program.
void limitToAvx2()
{
    hwy::DisableTargets(HWY_AVX2 - 1); // Better targets have lower bits.
    libyuv::MaskCpuFlags(~(libyuv::kCpuHasAVX512BW | libyuv::kCpuHasAVX512VL));
    test::Harness harness("clyuv2rgb backend=cpu", test::videoCaps("UYVY", 16, 16), "video/x-raw");
    harness.push(harness.pooledBuffer());
    if (const std::string simd = harness.stats().text("simd"); simd != "AVX2") {
        throw std::runtime_error("the plugin still uses " + simd +
                                 ". --avx2 needs a shared Highway, and a build with AVX2 code");
    }
}

// Returns the device's name.
std::string describeMachine()
{
    const std::string caps = test::videoCaps("UYVY", 16, 16);
    test::Harness harness("clyuv2rgb backend=opencl", caps, "video/x-raw");
    harness.push(harness.pooledBuffer());
    const test::Stats stats = harness.stats();
    std::cout << "SIMD: " << stats.text("simd")
              << "\nOpenCL: " << stats.text(stats.text("backend") == "opencl" ? "device" : "reason")
              << "\n\n";
    return stats.text("device");
}

void benchmarkLimits(const std::string &kind, bench::Scoreboard &board,
                     const bench::Options &options)
{
    if (kind == "gpu") {
        bench::benchmarkGpuKernels(board, options);
        bench::benchmarkGpuBlocks(board);
        bench::benchmarkGpuScaling(board, options);
        bench::benchmarkGpuPipelines(board);
    } else if (kind == "shapes") {
        bench::benchmarkShapes(board, options);
    } else if (kind == "cpu") {
        bench::benchmarkCpuLimits(board, options);
    } else if (kind == "formats") {
        bench::benchmarkFormats(board);
    } else {
        throw std::invalid_argument("--limits takes gpu, shapes, cpu or formats");
    }
}

} // namespace

int main(int argc, char **argv)
try {
    gchar *quality = nullptr;
    gchar *poses = nullptr;
    gchar *picture = nullptr;
    gchar *plain = nullptr;
    gchar *limits = nullptr;
    gchar *chart = nullptr;
    gboolean avx2 = FALSE;
    gboolean jobs = FALSE;
    const GOptionEntry entries[] = {
        {"limits", 0, 0, G_OPTION_ARG_STRING, &limits, "Compare with what the machine can do",
         "gpu|shapes|cpu|formats"},
        {"jobs", 0, 0, G_OPTION_ARG_NONE, &jobs, "Compare whole pipelines", nullptr},
        {"chart", 0, 0, G_OPTION_ARG_FILENAME, &chart, "Draw those results, as SVG", "FILE"},
        {"quality", 0, 0, G_OPTION_ARG_FILENAME, &quality, "Score demosaicing on these pictures",
         "FOLDER"},
        {"poses", 0, 0, G_OPTION_ARG_FILENAME, &poses, "Score method=pose on these pictures",
         "FOLDER"},
        {"picture", 0, 0, G_OPTION_ARG_FILENAME, &picture, "The photograph to analyse", "FILE"},
        {"plain", 0, 0, G_OPTION_ARG_FILENAME, &plain, "Untuned kernels to compare with", "FILE"},
        {"avx2", 0, 0, G_OPTION_ARG_NONE, &avx2, "Use no vectors wider than AVX2's", nullptr},
        {},
    };
    const std::unique_ptr<GOptionContext, void (*)(GOptionContext *)> parser(
        g_option_context_new("[TEXT]"), g_option_context_free);
    g_option_context_add_main_entries(parser.get(), entries, nullptr);
    g_option_context_add_group(parser.get(), gst_init_get_option_group());
    GError *error = nullptr;
    if (!g_option_context_parse(parser.get(), &argc, &argv, &error))
        throw std::runtime_error(Ref<GError>(error)->message);
    const Ref<gchar> folder(quality);
    const bench::Options options{picture ? Ref<gchar>(picture).get() : CLVIDEO_BENCH_PICTURE,
                                 plain ? Ref<gchar>(plain).get() : "", avx2 != FALSE};

    cv::setNumThreads(1);
    if (options.avx2)
        limitToAvx2();
    if (folder) {
        bench::scoreQuality(folder.get());
        return 0;
    }
    if (const Ref<gchar> pictures{poses}) {
        bench::scorePoses(pictures.get());
        return 0;
    }
    const std::string device = describeMachine();
    const Ref<gchar> chartFile(chart);
    if (jobs) {
        bench::Scoreboard board(argc > 1 ? argv[1] : "");
        bench::benchmarkWholeJobs(board, options);
        if (chart)
            board.drawSavings(chart);
        bench::benchmarkPixelJobs(board, options);
        return 0;
    }
    if (const Ref<gchar> kind{limits}) {
        bench::Scoreboard board(argc > 1 ? argv[1] : "");
        benchmarkLimits(limits, board, options);
        if (chart)
            board.draw(chart, limits == std::string("cpu") || limits == std::string("formats")
                                  ? "The CPU"
                                  : device);
        return 0;
    }

    bench::Benchmarks benchmarks(argc > 1 ? argv[1] : "");
    bench::benchmarkYuv2Rgb(benchmarks);
    bench::benchmarkScale(benchmarks, options);
    bench::benchmarkHdr(benchmarks);
    bench::benchmarkTensor(benchmarks);
    bench::benchmarkBatches(benchmarks);
    bench::benchmarkWarp(benchmarks);
    bench::benchmarkWalls(benchmarks);
    bench::benchmarkDebayer(benchmarks);
    bench::benchmarkHog(benchmarks, options);
    bench::benchmarkHogDetect(benchmarks, options);
    bench::benchmarkMatch(benchmarks, options);
    bench::benchmarkPose(benchmarks, options);
    return 0;
} catch (const std::exception &error) {
    std::cerr << "clvideo-bench: " << error.what() << "\n";
    return 1;
}
