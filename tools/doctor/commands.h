// SPDX-License-Identifier: LGPL-2.1-or-later
// Each prints its results and returns whether all was well, or throws with words for the user.
#pragma once

#include <string>
#include <vector>

namespace clvideo::doctor {

// One element's work. Empty is its default.
struct Case {
    std::string element;
    std::string format;
    std::string output;
    std::vector<std::string> settings; // NAME=VALUE
    int width = 1920;
    int height = 1080;
};

struct Options {
    std::string device;
    bool json = false;
    Case wanted;
    std::string log;
    std::string trace;
};

bool devices(const Options &options);
bool check(const Options &options);
bool bench(const Options &options);
bool warm(const Options &options);
bool report(const Options &options);

} // namespace clvideo::doctor
