// SPDX-License-Identifier: LGPL-2.1-or-later
// Says how one of our elements does the work of a stock one.
#pragma once

#include "launch_line.h"

#include <gst/video/video.h>

#include <optional>

namespace clvideo::doctor {

// A stock element of a pipeline that has run.
struct StockElement {
    const LaunchPart &typed;
    GstElement *element;
    // These are its last caps, if those were raw video.
    std::optional<GstVideoInfo> in;
    std::optional<GstVideoInfo> out;
};

struct Translation {
    // Our elements do these in this order. A conversion can come anywhere.
    enum class Step { Convert, Demosaic, Warp, Crop, Turn, Scale, Whole };

    Step step;
    LaunchPart ours;
    // These caps must stand before and after it. They may be empty.
    std::string capsBefore{};
    std::string capsAfter{};
};

// Returns nothing if we have no such element, or if ours lacks one of its settings.
std::optional<Translation> translate(const StockElement &stock);

// Returns whether our element takes this setting.
bool takesSetting(const std::string &factory, const Setting &setting);

// Returns the name of our element that replaces this factory's, or null.
const char *replacementFor(const std::string &factory);

} // namespace clvideo::doctor
