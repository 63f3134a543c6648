// SPDX-License-Identifier: LGPL-2.1-or-later
// A stream whose new caps are refused can return to its old ones.
#include "support/fixture.h"

namespace clvideo::test {
namespace {

class RefusedCaps : public PathTest {
protected:
    // Returns the output for a frame before the refusal, and for the same frame after it.
    std::array<std::vector<uint8_t>, 2> aroundRefusal(Harness &harness, const std::string &caps)
    {
        const Ref<GstBuffer> frame = noise(caps);
        std::vector<uint8_t> before = Mapping(harness.process(again(frame)).get()).bytes();
        // Only the element's own description of these caps finds that a frame has 2 GiB.
        harness.setInput(videoCaps("ARGB64", 16384, 16384));
        EXPECT_TRUE(oneMessage({harness.errors().at(0)}, {"2 GiB"}));
        harness.setInput(caps);
        return {std::move(before), Mapping(harness.process(again(frame)).get()).bytes()};
    }

    const std::string out = videoCaps("RGB", 64, 48, ",pixel-aspect-ratio=1/1");
};

ON_EVERY_PATH(RefusedCaps);

TEST_P(RefusedCaps, FramesPassThroughAgain)
{
    Harness harness(on("clconvertscale"), out, out);
    const auto [before, after] = aroundRefusal(harness, out);
    EXPECT_TRUE(after == before);
    EXPECT_EQ(harness.stats()["frames-cpu"] + harness.stats()["frames-opencl"], 0U);
    EXPECT_TRUE(harness.errors().empty());
}

TEST_P(RefusedCaps, FramesAreConvertedAgain)
{
    const std::string in = videoCaps("NV12", 128, 96);
    Harness harness(on("clconvertscale"), in, out);
    const auto [before, after] = aroundRefusal(harness, in);
    EXPECT_TRUE(after == before);
    EXPECT_TRUE(harness.errors().empty());
    expectFrames(harness, 2);
}

// The element has accepted these caps by the time that its source pad refuses them.
TEST_P(RefusedCaps, CapsThatNeverReachDownstreamAreForgotten)
{
    const std::string in = videoCaps("NV12", 128, 96);
    Harness harness(on("clyuv2rgb"), in, "video/x-raw");
    const Ref<GstBuffer> frame = noise(in);
    const std::vector<uint8_t> before = Mapping(harness.process(again(frame)).get()).bytes();

    const Ref<GstPad> source(gst_element_get_static_pad(harness.element(), "src"));
    const Ref<GstPad> sink(gst_element_get_static_pad(harness.element(), "sink"));
    const auto send = [&](const std::string &caps) {
        const Ref<GstCaps> parsed(gst_caps_from_string(caps.c_str()));
        return gst_pad_send_event(sink.get(), gst_event_new_caps(parsed.get()));
    };
    // The pad starts to flush in the middle of the negotiation.
    const gulong probe = gst_pad_add_probe(
        harness.get()->sinkpad, GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM,
        [](GstPad *, GstPadProbeInfo *, gpointer pad) {
            GST_PAD_SET_FLUSHING(pad);
            return GST_PAD_PROBE_OK;
        },
        source.get(), nullptr);
    EXPECT_FALSE(send(videoCaps("UYVY", 32, 16)));
    gst_pad_remove_probe(harness.get()->sinkpad, probe);
    GST_PAD_UNSET_FLUSHING(source.get());

    EXPECT_TRUE(send(in));
    EXPECT_TRUE(Mapping(harness.process(again(frame)).get()).bytes() == before);
    expectFrames(harness, 2);
}

} // namespace
} // namespace clvideo::test
