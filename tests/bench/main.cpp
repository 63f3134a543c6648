// SPDX-License-Identifier: LGPL-2.1-or-later
// See tools/bench for its usage.
#include "bench/scoreboard.h"
#include "support/harness.h"

#include <opencv2/core.hpp>

#include <iostream>

using namespace clvideo;

namespace {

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
        bench::benchmarkGpuPipelines(board);
    } else if (kind == "shapes") {
        bench::benchmarkShapes(board, options);
    } else if (kind == "cpu") {
        bench::benchmarkCpuLimits(board, options);
    } else {
        throw std::invalid_argument("--limits takes gpu, shapes or cpu");
    }
}

} // namespace

int main(int argc, char **argv)
try {
    gchar *quality = nullptr;
    gchar *picture = nullptr;
    gchar *plain = nullptr;
    gchar *limits = nullptr;
    gchar *chart = nullptr;
    const GOptionEntry entries[] = {
        {"limits", 0, 0, G_OPTION_ARG_STRING, &limits, "Compare with what the machine can do",
         "gpu|shapes|cpu"},
        {"chart", 0, 0, G_OPTION_ARG_FILENAME, &chart, "Draw those results, as SVG", "FILE"},
        {"quality", 0, 0, G_OPTION_ARG_FILENAME, &quality, "Score demosaicing on these pictures",
         "FOLDER"},
        {"picture", 0, 0, G_OPTION_ARG_FILENAME, &picture, "The photograph to analyse", "FILE"},
        {"plain", 0, 0, G_OPTION_ARG_FILENAME, &plain, "Untuned kernels to compare with", "FILE"},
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
                                 plain ? Ref<gchar>(plain).get() : ""};

    cv::setNumThreads(1);
    if (folder) {
        bench::scoreQuality(folder.get());
        return 0;
    }
    const std::string device = describeMachine();
    const Ref<gchar> chartFile(chart);
    if (const Ref<gchar> kind{limits}) {
        bench::Scoreboard board(argc > 1 ? argv[1] : "");
        benchmarkLimits(limits, board, options);
        if (chart)
            board.draw(chart, limits == std::string("cpu") ? "The CPU" : device);
        return 0;
    }

    bench::Benchmarks benchmarks(argc > 1 ? argv[1] : "");
    bench::benchmarkYuv2Rgb(benchmarks);
    bench::benchmarkDebayer(benchmarks);
    bench::benchmarkHog(benchmarks, options);
    bench::benchmarkMatch(benchmarks, options);
    return 0;
} catch (const std::exception &error) {
    std::cerr << "clvideo-bench: " << error.what() << "\n";
    return 1;
}
