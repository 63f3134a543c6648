// SPDX-License-Identifier: LGPL-2.1-or-later
// What `profile` has found, and how it is printed.
#pragma once

#include "element_times.h"
#include "suggestion.h"

#include <optional>

namespace clvideo::doctor {

// What went wrong in a run. Both texts are empty if nothing did.
struct Trouble {
    std::string error;
    std::string stalled;
};

// The CPU time of the whole process for each frame, in the user's pipeline and in the suggested
// one.
struct Comparison {
    double beforeMs;
    double afterMs;
    std::string error;
};

struct ProfileReport {
    void printJson() const;
    void printText() const;

    std::vector<ElementTimes> times;
    Trouble trouble;
    Suggestion::Result suggestion;
    std::map<std::string, std::string> advice; // This is for our elements, by their names.
    std::optional<Comparison> tried;
};

} // namespace clvideo::doctor
