// SPDX-License-Identifier: LGPL-2.1-or-later
// Runs the warp's benchmarks against OpenCV 5, which cannot share a process with OpenCV 4.
#include "bench/benchmarks.h"

#include <gst/gst.h>
#include <opencv2/core.hpp>

#include <iostream>

int main(int argc, char **argv)
try {
    gst_init(&argc, &argv);
    cv::setNumThreads(1);
    clvideo::bench::Benchmarks benchmarks(argc > 1 ? argv[1] : "");
    clvideo::bench::benchmarkWarp(benchmarks);
    return 0;
} catch (const std::exception &error) {
    std::cerr << error.what() << "\n";
    return 1;
}
