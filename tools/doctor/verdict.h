// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "hardware.h"

#include <algorithm>
#include <optional>

namespace clvideo::doctor {

// The median times of a frame on one backend, in milliseconds.
struct Timing {
    double upload = 0;
    double kernel = 0;
    double download = 0;
    double frame = 0; // This runs from the input until the host can read the result.
    double cpu = 0;   // This is the mean CPU time of all the process's threads together.
    double compile = 0;

    double other() const { return std::max(0.0, frame - upload - kernel - download); }
};

struct Verdict {
    // This is "cpu" or "opencl", or "auto" where the two are about as fast.
    const char *backend;
    // The device's bottleneck is "transfers", "launches", "memory" or "arithmetic".
    const char *limit;
    std::string text;
};

// Recommends a backend. `bytes` is the least that the work must read and write for one frame.
Verdict judge(const Timing &cpu, const Timing &device, const Hardware &hardware, size_t bytes);

} // namespace clvideo::doctor
