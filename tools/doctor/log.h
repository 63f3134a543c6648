// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <functional>
#include <istream>
#include <string>

namespace clvideo::doctor {

// One of the tracer's. Times are in nanoseconds.
struct Record {
    bool isFrame = false; // Else a download or a map, which has only a start and a total.
    std::string element;
    std::string backend;
    uint64_t pts = 0;
    uint64_t start = 0;
    uint64_t upload = 0;
    uint64_t kernel = 0;
    uint64_t total = 0;
    uint64_t waited = 0; // Of the total, for downloads that have records of their own.
};

// Passes over whatever is not a whole record of ours.
void readLog(std::istream &log, const std::function<void(const Record &)> &found);

} // namespace clvideo::doctor
