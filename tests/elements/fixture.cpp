// SPDX-License-Identifier: LGPL-2.1-or-later
#include "elements/fixture.h"

namespace clvideo::test {

Ref<GstBuffer> ElementTest::noise(size_t size)
{
    Ref<GstBuffer> buffer(gst_buffer_new_allocate(nullptr, size, nullptr));
    random.fill(Mapping(buffer.get(), GST_MAP_WRITE).data(), size);
    return buffer;
}

std::string PathTest::on(const std::string &element)
{
    return element + (onDevice() ? " backend=opencl" : " backend=cpu");
}

void PathTest::expectFrames(const Harness &harness, guint64 frames)
{
    const Stats stats = harness.stats();
    EXPECT_EQ(stats.text("backend"), onDevice() ? "opencl" : "cpu");
    EXPECT_EQ(stats["frames-opencl"], onDevice() ? frames : 0);
    EXPECT_EQ(stats["frames-cpu"], onDevice() ? 0 : frames);
    if (onDevice())
        EXPECT_GE(static_cast<guint64>(driver().launches), frames);
    else
        EXPECT_EQ(driver().platformQueries, 0);
}

std::string pathName(const testing::TestParamInfo<Path> &info)
{
    return std::array{"Cpu", "Shared", "Discrete"}.at(static_cast<size_t>(info.param));
}

Ref<GstBuffer> pooledCopy(Harness &harness, const Ref<GstBuffer> &buffer)
{
    Ref<GstBuffer> copy = harness.pooledBuffer();
    const Mapping from(buffer.get());
    EXPECT_EQ(gst_buffer_fill(copy.get(), 0, from.data(), from.size()), from.size());
    return copy;
}

std::string conversionError(const Ref<GstBuffer> &in, const std::string &inCaps,
                            const Ref<GstBuffer> &out, const std::string &outCaps,
                            reference::YuvSettings settings)
{
    const Mapping source(in.get());
    const Mapping result(out.get());
    settings.format = videoInfo(inCaps).finfo->name;
    return reference::mismatch(result.image(outCaps), videoInfo(outCaps).finfo->name,
                               reference::yuvToRgb(source.image(inCaps), settings));
}

testing::AssertionResult oneMessage(const std::vector<std::string> &messages,
                                    const std::vector<std::string> &parts)
{
    if (messages.size() != 1)
        return testing::AssertionFailure() << "got " << testing::PrintToString(messages);
    for (const std::string &part : parts) {
        if (messages[0].find(part) == std::string::npos)
            return testing::AssertionFailure() << "no \"" << part << "\" in: " << messages[0];
    }
    return testing::AssertionSuccess();
}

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
