// SPDX-License-Identifier: LGPL-2.1-or-later
// Each command prints its results and returns whether it succeeded, or throws an exception with a
// message for the user.
#pragma once

#include "elements/elements.h"

#include <stdexcept>

namespace clvideo::doctor {

// A Case is an element with its work. An empty name selects every element.
struct Case : ElementWork {
    std::string element;
};

// The options of calibrate, as they were typed. One that was left out is empty.
struct Calibration {
    std::string dark;
    std::string flat;
    std::string chart;
    std::string patches;
    std::string temperature;
    std::string blackLevel;
    std::string whiteLevel;
    std::string stride;
};

struct Options {
    std::string device;
    bool json = false;
    Case wanted;
    std::vector<std::string> pipeline;
    double seconds = 0; // 0 is no limit.
    bool tries = false;
    std::string log;
    std::string trace;
    Calibration calibration;
};

// This exception reports a mistake in the command line.
using Misuse = std::invalid_argument;

bool devices(const Options &options);
bool check(const Options &options);
bool bench(const Options &options);
bool warm(const Options &options);
bool calibrate(const Options &options);
bool report(const Options &options);
bool profile(const Options &options);

} // namespace clvideo::doctor
