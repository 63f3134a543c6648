// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "hardware.h"

#include <optional>

namespace clvideo::doctor {

// A frame's medians on one backend, in milliseconds.
struct Timing {
    double upload = 0;
    double kernel = 0;
    double download = 0;
    double frame = 0; // From input until the host can read the result.
    double cpu = 0;   // Of all the process's threads together; a mean.
    double compile = 0;

    double other() const { return std::max(0.0, frame - upload - kernel - download); }
};

struct Verdict {
    const char *backend; // "cpu", "opencl", or "auto" where they are close.
    const char *limit;   // The device's: "transfers", "launches", "memory" or "arithmetic".
    std::string text;
};

// `bytes` is the least that the work must read and write.
Verdict judge(const Timing &cpu, const Timing &device, const Hardware &hardware, size_t bytes);

} // namespace clvideo::doctor
