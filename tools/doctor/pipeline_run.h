// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "base/ref.h"

#include <string>
#include <vector>

namespace clvideo::doctor {

// Reads a pipeline as gst-launch does, from one word or from several. Throws std::invalid_argument.
Ref<GstElement> parsePipeline(const std::vector<std::string> &words);

struct RunResult {
    // The step that had not finished when the time was up. The pipeline is then still in use.
    enum class Unfinished { Nothing, Starting, Ending, Stopping };

    Unfinished unfinished = Unfinished::Nothing;
    // The time was up, or the user pressed Ctrl-C, before the pipeline played.
    bool endedEarly = false;
    std::string error;
    bool interrupted = false; // The user pressed Ctrl-C.
};

// Plays the pipeline until it ends, until `seconds` have passed if that is not 0, or until Ctrl-C.
// It returns within ten seconds of that, whatever the elements do.
RunResult playPipeline(GstElement *pipeline, double seconds);

// These return the name of an element, or an empty string. The first finds one that is inside a
// change of state, and the second a source that has long given neither data nor an end.
std::string elementChangingState(GstElement *pipeline);
std::string silentSource(GstElement *pipeline);

} // namespace clvideo::doctor
