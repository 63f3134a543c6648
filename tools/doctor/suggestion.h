// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "base/ref.h"
#include "launch_line.h"

#include <map>
#include <set>

namespace clvideo::doctor {

// Rewrites a pipeline with our elements.
class Suggestion {
public:
    // The pipeline has been parsed from the line, and has not started.
    Suggestion(LaunchLine typed, GstElement *pipeline);

    struct Result {
        LaunchLine line;                 // This is empty if there is nothing to replace.
        std::set<std::string> leftAlone; // These are the names of elements whose settings we lack.
    };

    // Call this after the run, because a crop depends on the caps.
    Result make() const;

private:
    const LaunchLine typed_;
    std::map<size_t, Ref<GstElement>> elements_; // The keys are indices of the line's parts.
};

} // namespace clvideo::doctor
