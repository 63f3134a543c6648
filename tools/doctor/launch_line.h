// SPDX-License-Identifier: LGPL-2.1-or-later
// A pipeline's description, split into its parts as gst-launch splits it.
#pragma once

#include <string>
#include <vector>

namespace clvideo::doctor {

struct Setting {
    std::string name;
    std::string value; // This is as it was typed, with any quotes.
};

struct LaunchPart {
    enum class Kind {
        Element,
        Link,
        Caps,      // These stand between two links.
        Reference, // This names an element, as in "mix." or "mix.sink_0".
        Other,     // This is a bracket or a URI.
    };

    // Returns a setting's value without quotes, or an empty string.
    std::string valueOf(const std::string &name) const;

    Kind kind;
    std::string text; // An element has its factory's name here.
    std::vector<Setting> settings{};
};

using LaunchLine = std::vector<LaunchPart>;

// GStreamer must have parsed these words. One word is a whole description.
LaunchLine splitLaunchLine(const std::vector<std::string> &words);

// These return a description for gst_parse_launch(), and the same as arguments for a shell.
std::string descriptionOf(const LaunchLine &line);
std::string shellWordsOf(const LaunchLine &line);

} // namespace clvideo::doctor
