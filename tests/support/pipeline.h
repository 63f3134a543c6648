// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "support/harness.h"

namespace clvideo::test {

// A whole pipeline, as gst-launch would build it.
class Pipeline {
public:
    explicit Pipeline(const std::string &description);
    Pipeline(const Pipeline &) = delete;
    Pipeline &operator=(const Pipeline &) = delete;
    ~Pipeline() { gst_element_set_state(get(), GST_STATE_NULL); }

    GstElement *get() const { return pipeline_.get(); }
    Ref<GstElement> element(const char *name) const;
    Stats stats(const char *name) const { return Stats(element(name).get()); }

    // Shows each buffer that reaches the element of this name, on its streaming thread.
    void watch(const char *name, std::function<void(GstBuffer *)> look) const;

    // Plays to the end and stops. Returns the error, if there was one.
    std::string play() const;
    // Of the last buffer that the sink of this name got while playing.
    std::vector<uint8_t> playForLastBuffer(const char *sink) const;

private:
    std::string playToEnd() const;

    Ref<GstElement> pipeline_;
};

} // namespace clvideo::test
