// SPDX-License-Identifier: LGPL-2.1-or-later
#include "support/pipeline.h"

#include <stdexcept>

namespace clvideo::test {

Pipeline::Pipeline(const std::string &description)
{
    GError *error = nullptr;
    GstElement *parsed =
        gst_parse_launch_full(description.c_str(), nullptr, GST_PARSE_FLAG_FATAL_ERRORS, &error);
    if (!parsed)
        throw std::runtime_error(Ref<GError>(error)->message);
    pipeline_.reset(GST_ELEMENT(gst_object_ref_sink(parsed)));
}

Ref<GstElement> Pipeline::element(const char *name) const
{
    return Ref<GstElement>(gst_bin_get_by_name(GST_BIN(get()), name));
}

void Pipeline::watch(const char *name, std::function<void(GstBuffer *)> look) const
{
    using Look = decltype(look);
    const Ref<GstPad> pad(gst_element_get_static_pad(element(name).get(), "sink"));
    gst_pad_add_probe(
        pad.get(), GST_PAD_PROBE_TYPE_BUFFER,
        [](GstPad *, GstPadProbeInfo *info, gpointer data) {
            (*static_cast<Look *>(data))(GST_PAD_PROBE_INFO_BUFFER(info));
            return GST_PAD_PROBE_OK;
        },
        new Look(std::move(look)), [](gpointer data) { delete static_cast<Look *>(data); });
}

std::string Pipeline::playToEnd() const
{
    gst_element_set_state(get(), GST_STATE_PLAYING);
    const Ref<GstBus> bus(gst_element_get_bus(get()));
    const Ref<GstMessage> end(gst_bus_timed_pop_filtered(
        bus.get(), GST_CLOCK_TIME_NONE,
        static_cast<GstMessageType>(GST_MESSAGE_EOS | GST_MESSAGE_ERROR)));
    if (GST_MESSAGE_TYPE(end.get()) == GST_MESSAGE_EOS)
        return "";
    GError *error = nullptr;
    gst_message_parse_error(end.get(), &error, nullptr);
    return Ref<GError>(error)->message;
}

std::string Pipeline::play() const
{
    std::string error = playToEnd();
    gst_element_set_state(get(), GST_STATE_NULL);
    return error;
}

std::vector<uint8_t> Pipeline::playForLastBuffer(const char *sink) const
{
    const std::string error = playToEnd();
    if (!error.empty())
        throw std::runtime_error(error);
    GstSample *last = nullptr;
    g_object_get(element(sink).get(), "last-sample", &last, nullptr);
    const Ref<GstSample> sample(last);
    return Mapping(gst_sample_get_buffer(last)).bytes();
}

} // namespace clvideo::test
