// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <functional>
#include <istream>
#include <string>

namespace clvideo::doctor {

// A Record is one entry in the clvideo tracer's log. Times are in nanoseconds.
struct Record {
    // If this is false, the record is a download or a map, which has only a start and a total.
    bool isFrame = false;
    std::string element;
    std::string backend;
    uint64_t pts = 0;
    uint64_t start = 0;
    uint64_t upload = 0;
    uint64_t kernel = 0;
    uint64_t total = 0;
    uint64_t waited = 0; // This part of the total went to downloads that have their own records.
};

// Calls `found` for each complete record of the clvideo tracer, and skips all other text.
void readLog(std::istream &log, const std::function<void(const Record &)> &found);

} // namespace clvideo::doctor
