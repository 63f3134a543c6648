// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "support/harness.h"

namespace clvideo::test {

// This class builds a whole pipeline from a description, as gst-launch does.
class Pipeline {
public:
    explicit Pipeline(const std::string &description);
    Pipeline(const Pipeline &) = delete;
    Pipeline &operator=(const Pipeline &) = delete;
    ~Pipeline() { gst_element_set_state(get(), GST_STATE_NULL); }

    GstElement *get() const { return pipeline_.get(); }
    Ref<GstElement> element(const char *name) const;
    Stats stats(const char *name) const { return Stats(element(name).get()); }

    // Calls `look` on the streaming thread for each buffer that reaches the named element.
    void watch(const char *name, std::function<void(GstBuffer *)> look) const;

    // Plays to the end and stops. Returns the error, if there was one.
    std::string play() const;
    // Plays the pipeline, and returns the bytes of the last buffer that the named sink received.
    std::vector<uint8_t> playForLastBuffer(const char *sink) const;

private:
    std::string playToEnd() const;

    Ref<GstElement> pipeline_;
};

} // namespace clvideo::test
