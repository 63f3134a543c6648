// SPDX-License-Identifier: LGPL-2.1-or-later
#include "support/mixer.h"

#include <sstream>

namespace clvideo::test {

void Mixer::Input::setPad(const std::string &properties) const
{
    std::istringstream words(properties);
    for (std::string name, value; std::getline(words >> std::ws, name, '=') && words >> value;)
        gst_util_set_object_arg(G_OBJECT(pad().get()), name.c_str(), value.data());
}

Mixer::Mixer(const std::string &description, const std::string &outCaps, bool live)
    : element_(GST_ELEMENT(gst_object_ref_sink(gst_parse_launch(description.c_str(), nullptr)))),
      live_(live), output_(element_.get(), GST_PAD_SRC, "src")
{
    gst_harness_set_sink_caps_str(output_.get(), outCaps.c_str());
}

Mixer::Input &Mixer::add(const std::string &caps, const std::string &properties)
{
    Input &input = inputs_.emplace_back(element_.get());
    input.nextFrame = frames_;
    input.setLive(live_);
    input.setPad(properties);
    if (!caps.empty())
        input.setInput(caps);
    return input;
}

void Mixer::remove(const Input &input)
{
    inputs_.remove_if([&](const Input &each) { return &each == &input; });
}

Ref<GstBuffer> Mixer::mix(const std::vector<GstBuffer *> &buffers)
{
    auto input = inputs_.begin();
    for (GstBuffer *buffer : buffers) {
        input->nextFrame = frames_;
        if (buffer)
            input->pushNext(Ref<GstBuffer>(gst_buffer_ref(buffer)));
        ++input;
    }
    return pull();
}

Ref<GstBuffer> Mixer::pull()
{
    Ref<GstBuffer> frame(gst_harness_pull(output_.get()));
    if (!frame)
        throw std::runtime_error("the mixer gives no frame");
    frames_++;
    return frame;
}

} // namespace clvideo::test
