// SPDX-License-Identifier: LGPL-2.1-or-later
// Usage: clvideo-bench [TEXT], where TEXT picks the rows whose title holds it.
//        clvideo-bench --quality FOLDER
#include "bench/race.h"
#include "support/harness.h"

#include <opencv2/core.hpp>

#include <iostream>

namespace {

void describeMachine()
{
    const std::string caps = clvideo::test::videoCaps("UYVY", 16, 16);
    clvideo::test::Harness harness("clyuv2rgb backend=offload", caps, "video/x-raw");
    harness.process(harness.pooledBuffer());
    const clvideo::test::Stats stats = harness.stats();
    std::cout << "SIMD: " << stats.text("simd")
              << "\nOpenCL: " << stats.text(stats.text("backend") == "opencl" ? "device" : "reason")
              << "\n\n";
}

} // namespace

int main(int argc, char **argv)
try {
    gst_init(&argc, &argv);
    cv::setNumThreads(1);
    if (argc > 1 && std::string(argv[1]) == "--quality") {
        if (argc != 3)
            throw std::runtime_error("--quality takes one folder");
        clvideo::bench::scoreQuality(argv[2]);
        return 0;
    }
    describeMachine();

    clvideo::bench::Races races(argc > 1 ? argv[1] : "");
    clvideo::bench::raceYuv2Rgb(races);
    clvideo::bench::raceDebayer(races);
    return 0;
} catch (const std::exception &error) {
    std::cerr << "clvideo-bench: " << error.what() << "\n";
    return 1;
}
