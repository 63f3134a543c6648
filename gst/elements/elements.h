// SPDX-License-Identifier: LGPL-2.1-or-later
// One table describes each element to the plugin, to clvideo-doctor and to the tests.
#pragma once

#include <gst/gst.h>

#include <string>
#include <vector>

constexpr const char *kElementAuthor = "The gst-clvideo authors";

namespace clvideo {

// Work that the doctor gives to an element. An empty field selects the default.
struct ElementWork {
    std::string format;
    std::string output{};                // This is spelled as for --output.
    std::vector<std::string> settings{}; // Each has the form NAME=VALUE.
    int outputWidth = 0;
    int outputHeight = 0;
    int width = 1920;
    int height = 1080;
    std::string colorimetry{}; // This is the input's.
};

struct ElementInfo {
    enum class Output {
        Frames,     // These are video, or data that has a width and a height.
        Tensors,    // The properties width and height give their size.
        Detections, // The input goes on, with metas.
        Drawings,   // The input goes on, with other pixels.
    };

    // The tests of what all elements share run this on frames of 128x64. It must give the same
    // bytes on every backend, and a new frame must have four bytes for each pixel of the input.
    struct TestCase {
        const char *properties;
        const char *format; // This is the input's.
        const char *outCaps;
    };

    // A setting that saves time, at a price.
    struct Saving {
        const char *inPlan; // It applies if this regular expression is found in the plan.
        const char *setting;
        const char *effect;
        const char *inPlaceOf = nullptr; // If this is set, that setting must be in force.
    };

    const char *name;
    GType (*type)();
    Output output;
    // `profile` suggests the element in place of these stock elements.
    std::vector<const char *> replaces;

    // `profile` names the first of these that applies and is not yet set.
    std::vector<Saving> savings;

    // `bench` and `warm` take this input format, unless the user names one.
    const char *usualFormat;
    // Fills in what the element needs, and returns false if it would have nothing to do. `named`
    // says that the user has asked for this element. It may be null.
    bool (*prepare)(ElementWork &work, bool named);
    // `check` runs these. Together they cover every kernel and method, and each kind of input and
    // output.
    std::vector<ElementWork> checks;

    TestCase test;
};

// Returns the elements that process frames, in the order in which the doctor reports on them.
const std::vector<ElementInfo> &elements();
// Returns null if there is no such element.
const ElementInfo *findElement(const std::string &name);

} // namespace clvideo
