// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "support/harness.h"

#include <list>

namespace clvideo::test {

// Feeds the request pads of clcompositor or of the stock compositor. All run at 30 frames a second.
class Mixer {
public:
    class Input : public Harness {
    public:
        explicit Input(GstElement *mixer) : Harness(mixer, GST_PAD_SINK, "sink_%u") {}

        Ref<GstPad> pad() const { return Ref<GstPad>(gst_pad_get_peer(get()->srcpad)); }
        // Sets the pad's properties from text such as "xpos=8 alpha=0.5".
        void setPad(const std::string &properties) const;
    };

    Mixer(const std::string &description, const std::string &outCaps, bool live = false);

    // The input's first buffer is for the next frame of the output.
    Input &add(const std::string &caps, const std::string &properties = "");
    void remove(const Input &input);

    Harness &output() { return output_; }

    // Gives each input its buffer, unless that is null, and waits for the next frame.
    Ref<GstBuffer> mix(const std::vector<GstBuffer *> &buffers);
    // Waits for the next frame, and throws if none comes.
    Ref<GstBuffer> pull();

private:
    const Ref<GstElement> element_;
    const bool live_;
    Harness output_;
    std::list<Input> inputs_;
    guint64 frames_ = 0;
};

} // namespace clvideo::test
