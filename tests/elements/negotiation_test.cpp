// SPDX-License-Identifier: LGPL-2.1-or-later
// These tests check which caps link, and what timing the element reports.
#include "support/fixture.h"

namespace clvideo::test {
namespace {

class Negotiation : public ElementTest {
protected:
    static GstVideoInfo outputFor(const std::string &in, const std::string &out)
    {
        return videoInfo(Harness("clyuv2rgb backend=cpu", in, out).outputCaps());
    }

    const std::string caps = videoCaps("I420", 64, 48);
};

TEST_F(Negotiation, PrefersBgrxAndThenTheRgbFamily)
{
    for (const auto &[out, format] : {std::pair{"ANY", "BGRx"},
                                      {"video/x-raw,format={RGB16,RGBA,BGRx}", "BGRx"},
                                      {"video/x-raw,format={RGB16,BGR}", "BGR"},
                                      {"video/x-raw,format=RGB16; video/x-raw,format=ARGB", "ARGB"},
                                      {"video/x-raw,format={I420,RGB16}", "RGB16"}})
        EXPECT_STREQ(outputFor(caps, out).finfo->name, format) << out;
}

TEST_F(Negotiation, OutputKeepsAllButTheColorimetry)
{
    const GstVideoInfo out = outputFor(
        caps + ",colorimetry=bt2020,pixel-aspect-ratio=4/3,interlace-mode=interleaved", "ANY");
    EXPECT_EQ(out.colorimetry.matrix, GST_VIDEO_COLOR_MATRIX_RGB);
    EXPECT_EQ(out.colorimetry.range, GST_VIDEO_COLOR_RANGE_0_255);
    EXPECT_EQ(out.colorimetry.primaries, GST_VIDEO_COLOR_PRIMARIES_BT709);
    EXPECT_EQ((std::array{out.width, out.height, out.par_n, out.fps_n}),
              (std::array{64, 48, 4, 30}));
    EXPECT_EQ(out.interlace_mode, GST_VIDEO_INTERLACE_MODE_INTERLEAVED);
}

TEST_F(Negotiation, WhatTheInputLeavesOutGetsItsDefault)
{
    const GstVideoInfo out =
        outputFor(caps, "video/x-raw,pixel-aspect-ratio=[1/100,100/1],colorimetry={bt601,sRGB},"
                        "interlace-mode={interleaved,progressive}");
    EXPECT_EQ(out.par_n, out.par_d);
    EXPECT_EQ(out.interlace_mode, GST_VIDEO_INTERLACE_MODE_PROGRESSIVE);
    EXPECT_EQ(out.colorimetry.range, GST_VIDEO_COLOR_RANGE_0_255);
}

TEST_F(Negotiation, UpstreamPrefersTheCommonFormats)
{
    const Harness harness("clyuv2rgb", "", "video/x-raw,format=BGRx");
    const Ref<GstCaps> offer(gst_caps_from_string("video/x-raw,format={AYUV64,A420,Y444}"));
    const Ref<GstCaps> chosen(
        gst_caps_fixate(gst_pad_peer_query_caps(harness.get()->srcpad, offer.get())));
    EXPECT_STREQ(gst_structure_get_string(gst_caps_get_structure(chosen.get(), 0), "format"),
                 "Y444");
}

TEST_F(Negotiation, UnsupportedCapsDoNotLink)
{
    EXPECT_TRUE(links("clyuv2rgb", videoCaps("I420", 16384, 16384), "ANY"));
    EXPECT_FALSE(links("clyuv2rgb", videoCaps("I420", 16385, 16), "ANY"));
    EXPECT_FALSE(links("clyuv2rgb", videoCaps("I420", 16, 16385), "ANY"));
    EXPECT_FALSE(links("clyuv2rgb", videoCaps("GBR", 64, 48), "ANY"));
    EXPECT_FALSE(links("clyuv2rgb", "video/x-raw(memory:GLMemory),format=NV12", "ANY"));
    EXPECT_FALSE(links("clyuv2rgb", "video/x-bayer,format=rggb", "ANY"));
    EXPECT_FALSE(links("clyuv2rgb", caps + ",interlace-mode=fields", "ANY"));
    EXPECT_FALSE(links("clyuv2rgb", caps, caps));
    EXPECT_FALSE(links("clyuv2rgb", caps, videoCaps("BGRx", 32, 24)));
    EXPECT_FALSE(links("clyuv2rgb", videoCaps("RGB", 64, 48), "video/x-raw,format=BGRx"));
}

TEST_F(Negotiation, RgbPassesThroughUncounted)
{
    const std::string rgb = videoCaps("RGBA", 64, 48);
    Harness harness("clyuv2rgb backend=opencl", rgb, "video/x-raw");
    const Ref<GstBuffer> in = noise(rgb);
    EXPECT_EQ(harness.process(again(in)), in);
    EXPECT_EQ(harness.stats()["frames-opencl"] + harness.stats()["frames-cpu"], 0U);
    EXPECT_EQ(driver().platformQueries, 0);

    harness.setInput(caps);
    const Ref<GstBuffer> yuv = noise(caps);
    const Ref<GstBuffer> out = harness.process(again(yuv));
    EXPECT_EQ(conversionError(yuv, caps, out, harness.outputCaps()), "");
    EXPECT_EQ(harness.stats()["frames-opencl"], 1U);

    harness.setInput(rgb);
    EXPECT_EQ(harness.process(again(in)), in);
}

TEST_F(Negotiation, DownstreamMayChangeItsMind)
{
    Harness harness("clyuv2rgb backend=cpu", caps, "video/x-raw,format=BGRx");
    harness.process(noise(caps));
    gst_harness_set_sink_caps_str(harness.get(), "video/x-raw,format=RGB");
    const Ref<GstBuffer> in = noise(caps);
    EXPECT_EQ(conversionError(in, caps, harness.process(again(in)), videoCaps("RGB", 64, 48)), "");
}

TEST_F(Negotiation, NoLatencyIsAddedAndLateFramesAreDropped)
{
    Harness harness("clyuv2rgb backend=cpu", caps, "video/x-raw");
    harness.setLive(true);
    gst_harness_set_upstream_latency(harness.get(), 7 * GST_MSECOND);
    EXPECT_EQ(gst_harness_query_latency(harness.get()), 7 * GST_MSECOND);

    const auto comesOut = [&](GstClockTime pts) {
        Ref<GstBuffer> in = noise(caps);
        in->pts = pts;
        EXPECT_EQ(harness.push(std::move(in)), GST_FLOW_OK);
        return harness.pull() != nullptr;
    };
    EXPECT_TRUE(comesOut(0));
    gst_harness_push_upstream_event(harness.get(),
                                    gst_event_new_qos(GST_QOS_TYPE_UNDERFLOW, 2.0, GST_SECOND, 0));
    EXPECT_FALSE(comesOut(GST_SECOND / 2));
    EXPECT_TRUE(comesOut(5 * GST_SECOND));
    EXPECT_EQ(harness.stats()["frames-dropped"], 1U);
}

} // namespace
} // namespace clvideo::test
