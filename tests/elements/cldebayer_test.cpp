// SPDX-License-Identifier: LGPL-2.1-or-later
#include "elements/cldebayer_fixture.h"
#include "reference/rgb2yuv.h"

#include <cmath>

namespace clvideo::test {
namespace {

class ClDebayer : public DebayerTest {};

TEST_P(ClDebayer, FlatColourIsRightInEveryOrderAndSpelling)
{
    Harness harness(on("cldebayer"), "", "video/x-raw");
    guint64 frames = 0;
    for (const std::string suffix :
         {"", "le", "10", "10le", "10be", "10m", "10p", "12", "12le", "12be", "12m", "12p", "12sp",
          "14", "14le", "14be", "16", "16le", "16be"}) {
        const int depth = reference::RawLayout(suffix).depth();
        const Sensor colour = {800 << depth >> 10, 400 << depth >> 10, 200 << depth >> 10};
        for (const char *order : {"rggb", "bggr", "grbg", "gbrg"}) {
            EXPECT_EQ(error(harness, flat(order + suffix, colour), Rgb{199, 100, 50}), "")
                << order << suffix;
            frames++;
        }
    }
    EXPECT_STREQ(videoInfo(harness.outputCaps()).finfo->name, "BGRx");
    expectFrames(harness, frames);
}

TEST_P(ClDebayer, MethodAndPatternChangeWhilePlaying)
{
    Harness harness(on("cldebayer"), "", "video/x-raw");
    Raw raw = rawNoise("rggb", 133, 9, 136);
    for (const auto &[name, method] : {std::pair{"malvar", Method::Malvar},
                                       {"directional", Method::Directional},
                                       {"bilinear", Method::Bilinear}}) {
        set(harness, "method", name);
        EXPECT_EQ(error(harness, raw, raw.demosaiced(method)), "") << name;
    }
    for (const std::string order : {"bggr", "grbg", "gbrg", "rggb", "caps"}) {
        set(harness, "pattern", order.c_str());
        raw.format = order == "caps" ? "rggb" : order;
        const reference::Picture expected = raw.demosaiced();
        raw.format = "rggb";
        EXPECT_EQ(error(harness, raw, expected), "") << order;
    }
    expectFrames(harness, 8);
}

TEST_P(ClDebayer, PackedBitsAreInOrder)
{
    struct Case {
        const char *format;
        std::vector<uint8_t> bytes;
        std::vector<int> samples;
    };
    Harness harness(on("cldebayer"), "", "video/x-raw,format=ARGB64");
    for (const Case &each : {Case{"rggb10m", {0x00, 0x55, 0xaa, 0xff, 0x39}, {1, 342, 683, 1020}},
                             Case{"rggb10p", {0x01, 0x58, 0xb5, 0x2a, 0xff}, {1, 342, 683, 1020}},
                             Case{"rggb12m", {0xab, 0x12, 0x3c}, {0xabc, 0x123}},
                             Case{"rggb12p", {0xbc, 0x3a, 0x12}, {0xabc, 0x123}},
                             Case{"rggb12sp", {0xab, 0x3c, 0x12}, {0xabc, 0x123}}}) {
        const int width = static_cast<int>(each.samples.size());
        const Raw raw = rawNoise(each.format, width, 2, static_cast<int>(each.bytes.size()));
        gst_buffer_fill(raw.buffer.get(), 0, each.bytes.data(), each.bytes.size());
        const Ref<GstBuffer> out = demosaic(harness, raw);
        const Mapping mapping(out.get());
        for (int x = 0; x < width; x++) {
            EXPECT_NEAR(reference::sample(mapping.image(harness.outputCaps()),
                                          reference::formatInfo("ARGB64"), x % 2, x, 0),
                        each.samples[x] * 65535.0 / (width == 4 ? 1023 : 4095), 1)
                << each.format;
        }
    }
    expectFrames(harness, 5);
}

TEST_P(ClDebayer, StagesChangeWhilePlayingAndCompileNothing)
{
    Harness harness(on("cldebayer"), "", "video/x-raw");
    const Raw green = flat("rggb10le", {264, 464, 314});
    EXPECT_EQ(error(harness, green, Rgb{66, 116, 78}), "");
    const int builds = driver().builds;

    g_object_set(harness.element(), "black-level", 64, "gain-red", 2.0, "gain-blue", 1.6, nullptr);
    EXPECT_EQ(error(harness, green, Rgb{106, 106, 106}), "");
    EXPECT_EQ(error(harness, flat("rggb10le", {10, 63, 0}), Rgb{0, 0, 0}), "");
    set(harness, "gamma", "srgb");
    EXPECT_EQ(error(harness, green, Rgb{173, 173, 173}), "");
    set(harness, "gamma", "bt709");
    EXPECT_EQ(error(harness, green, Rgb{164, 164, 164}), "");
    set(harness, "gamma", "none");
    set(harness, "color-matrix", "<2, 0, 0,  0, 0.5, 0,  1, -1.0, 0>");
    EXPECT_EQ(error(harness, green, Rgb{213, 53, 0}), "");
    set(harness, "saturation", "0");
    EXPECT_EQ(error(harness, green, Rgb{83, 83, 83}), "");
    set(harness, "contrast", "2");
    EXPECT_EQ(error(harness, green, Rgb{39, 39, 39}), "");

    EXPECT_EQ(driver().builds, builds);
    EXPECT_TRUE(harness.warnings().empty());
    expectFrames(harness, 8);
}

TEST_P(ClDebayer, SaturatedStaysWhite)
{
    for (const std::string method : {"bilinear", "malvar", "directional"}) {
        Harness harness(
            on("cldebayer") +
                " black-level=64 white-level=3900 gain-red=2 gain-blue=1.6 "
                "gamma=srgb color-matrix=\"<1.7,-0.6,-0.1,-0.3,1.5,-0.2,0,-0.7,1.7>\" method=" +
                method,
            "", "video/x-raw");
        const Ref<GstBuffer> out = demosaic(harness, flat("bggr12le", {3900, 3900, 4095}));
        EXPECT_EQ(Mapping(out.get()).bytes(), std::vector<uint8_t>(size_t{72} * 12 * 4, 255))
            << method;
        expectFrames(harness, 1);
    }
}

TEST_P(ClDebayer, WhiteBalanceSettlesSmoothlyAndIgnoresClipping)
{
    // A third of the scene is a lamp, in which only green has clipped.
    const auto lit = [&](Sensor grey) {
        return paint("grbg10le", [&](int x, int) {
            return x < 24 ? Sensor{700, 1023, 800} : grey;
        });
    };
    Harness harness(on("cldebayer") + " awb=true black-level=64 gain-red=9", "", "video/x-raw");
    demosaic(harness, lit({264, 464, 314}));
    EXPECT_DOUBLE_EQ(harness.stats().number("gain-red"), 2.0);
    EXPECT_DOUBLE_EQ(harness.stats().number("gain-blue"), 1.6);

    // The light turns warm, and then it is dark.
    const Raw warm = lit({464, 464, 164});
    double red = 2;
    for (int frame = 0; frame < 29; frame++) {
        demosaic(harness, warm);
        const double step = red - harness.stats().number("gain-red");
        EXPECT_TRUE(step > 0 && step < 0.25) << step;
        red -= step;
    }
    demosaic(harness, flat("grbg10le", {0, 64, 3}));
    EXPECT_EQ(harness.stats().number("gain-red"), red);
    EXPECT_EQ(error(harness, flat("grbg10le", {464, 464, 164}), Rgb{106, 106, 106}), "");

    g_object_set(harness.element(), "awb", FALSE, nullptr);
    demosaic(harness, warm);
    EXPECT_EQ(harness.stats().number("gain-red"), 9);
    expectFrames(harness, 33);
}

TEST_P(ClDebayer, StrideFollowsTheSize)
{
    Harness harness(on("cldebayer"), "", "video/x-raw");
    for (const Raw &raw :
         {rawNoise("rggb", 2064, 1544, 2064, 312),
          rawNoise("rggb", 1280, 960, 1280, size_t{3} * 1280), rawNoise("bggr10m", 1296, 972, 1632),
          rawNoise("bggr10m", 1296, 8, 1620, 7), rawNoise("grbg", 1282, 8, 1282),
          rawNoise("grbg", 1282, 8, 1284), rawNoise("grbg", 1282, 8, 4096),
          rawNoise("gbrg12le", 1282, 8, 2568, 5), rawNoise("gbrg", 2, 2, 2),
          rawNoise("gbrg", 3, 3, 4)}) {
        EXPECT_EQ(error(harness, raw, raw.demosaiced()), "") << raw.caps();
        EXPECT_EQ(harness.stats().number("stride"), raw.stride);
    }
    expectFrames(harness, 10);
}

TEST_P(ClDebayer, StrideFollowsThePropertyAndThenTheMeta)
{
    Harness harness(on("cldebayer"), "", "video/x-raw");
    const auto withMeta = [&](int stride, guint planes, gint metaStride) {
        Raw raw = rawNoise("rggb", 100, 8, stride);
        std::array<gsize, GST_VIDEO_MAX_PLANES> offsets{};
        std::array<gint, GST_VIDEO_MAX_PLANES> strides{metaStride};
        gst_buffer_add_video_meta_full(raw.buffer.get(), GST_VIDEO_FRAME_FLAG_NONE,
                                       GST_VIDEO_FORMAT_ENCODED, 100, 8, planes, offsets.data(),
                                       strides.data());
        return raw;
    };
    for (const Raw &raw : {withMeta(110, 1, 110), withMeta(128, 0, 0), withMeta(128, 1, 50)})
        EXPECT_EQ(error(harness, raw, raw.demosaiced()), "") << raw.stride;

    set(harness, "stride", "105");
    const Raw raw = withMeta(105, 1, 100);
    EXPECT_EQ(error(harness, raw, raw.demosaiced()), "");
    expectFrames(harness, 4);

    set(harness, "stride", "99");
    EXPECT_EQ(harness.push(again(raw.buffer)), GST_FLOW_OK);
    EXPECT_TRUE(oneMessage(harness.warnings(), {"stride of 99", "100 bytes"}));
    set(harness, "stride", "0");
    EXPECT_EQ(harness.push(noise(799)), GST_FLOW_OK);
    EXPECT_TRUE(oneMessage(harness.warnings(), {"799", "800"}));
    EXPECT_EQ(harness.pull(), nullptr);
}

TEST_P(ClDebayer, ABufferOfAPackedFramesSizeGetsAHint)
{
    Harness harness(on("cldebayer"), bayerCaps("rggb10le", 100, 8), "video/x-raw");
    for (const auto &[stride, hint] : {std::pair{125, "packing=10m or packing=10p"},
                                       {128, "packing=10m"},
                                       {150, "packing=12sp"}}) {
        EXPECT_EQ(harness.push(noise(size_t{8} * stride)), GST_FLOW_OK);
        EXPECT_TRUE(oneMessage(harness.warnings(), {"Dropped", "1600", hint}));
    }
    EXPECT_EQ(harness.pull(), nullptr);

    // Under 8-bit caps such a buffer is long enough, so the stream goes on.
    const Raw raw = rawNoise("rggb", 100, 8, 125);
    for (int frame = 0; frame < 2; frame++)
        demosaic(harness, raw);
    EXPECT_TRUE(oneMessage(harness.warnings(), {"1000 bytes", "packing=10m"}));
    set(harness, "packing", "10m");
    EXPECT_EQ(error(harness, raw, Raw{"rggb10m", 100, 8, 125, again(raw.buffer)}.demosaiced()), "");
    EXPECT_TRUE(harness.warnings().empty());
    expectFrames(harness, 3);
}

TEST_P(ClDebayer, CropKeepsItsColours)
{
    const Raw stored = rawNoise("rggb10m", 100, 20, 125);
    const reference::Picture whole = stored.demosaiced(Method::Malvar);
    Harness harness(on("cldebayer") + " method=malvar", "", "video/x-raw");
    for (const auto &[left, top] : {std::pair{0, 0}, {1, 0}, {2, 5}, {29, 9}}) {
        const Raw raw{stored.format, 71, 11, 0,
                      Ref<GstBuffer>(gst_buffer_copy(stored.buffer.get()))};
        std::array<gsize, GST_VIDEO_MAX_PLANES> offsets{};
        std::array<gint, GST_VIDEO_MAX_PLANES> strides{};
        gst_buffer_add_video_meta_full(raw.buffer.get(), GST_VIDEO_FRAME_FLAG_NONE,
                                       GST_VIDEO_FORMAT_ENCODED, 100, 20, 0, offsets.data(),
                                       strides.data());
        addCropMeta(raw.buffer, {left, top, 71, 11});
        EXPECT_EQ(error(harness, raw,
                        [&, dx = left, dy = top](int x, int y) { return whole(x + dx, y + dy); }),
                  "");
    }
    expectFrames(harness, 4);
}

TEST_P(ClDebayer, YuvFollowsTheOutputCaps)
{
    struct Case {
        std::string caps;
        int height;
        Colorimetry colorimetry;
    };
    for (const Case &each : {Case{"format=NV12", 9, {Matrix::Bt601, false}},
                             Case{"format=I420", 578, {Matrix::Bt709, false}},
                             Case{"format=I420,colorimetry=1:3:0:0", 9, {Matrix::Bt709, true}},
                             Case{"colorimetry=bt709", 9, {Matrix::Bt709, false}},
                             Case{"format=GRAY8", 578, {Matrix::Bt601, true}}}) {
        Harness harness(on("cldebayer"), "", "video/x-raw," + each.caps);
        const Raw raw = rawNoise("gbrg", 133, each.height, 136);
        const Ref<GstBuffer> out = demosaic(harness, raw);
        EXPECT_EQ(reference::yuvMismatch(Mapping(out.get()).image(harness.outputCaps()),
                                         videoInfo(harness.outputCaps()).finfo->name,
                                         each.colorimetry, raw.demosaiced()),
                  "")
            << each.caps;
        expectFrames(harness, 1);
    }
}

TEST_P(ClDebayer, WritesIntoDownstreamsPadding)
{
    const std::string caps = videoCaps("NV12", 1920, 1080);
    const Ref<GstBufferPool> pool = paddedPool(caps, 0, 8, true);
    Harness harness(on("cldebayer"), "", "video/x-raw,format=NV12", offerPool(pool.get()));
    const Raw raw = rawNoise("rggb", 1920, 1080, 1920);
    const Ref<GstBuffer> out = demosaic(harness, raw);

    EXPECT_EQ(out->pool, pool.get());
    EXPECT_EQ(gst_buffer_get_video_meta(out.get())->offset[1], 2088960U);
    Harness tight(on("cldebayer"), "", "video/x-raw,format=NV12");
    const Ref<GstBuffer> expected = demosaic(tight, raw);
    EXPECT_EQ(
        reference::mismatch(Mapping(out.get()).image(caps), Mapping(expected.get()).image(caps)),
        "");
    expectFrames(harness, 1);
}

TEST_P(ClDebayer, FramesStayOnTheDeviceForTheNextElement)
{
    const auto describe = [](const std::string &backend) {
        return "videotestsrc num-buffers=5 ! " + bayerCaps("bggr", 160, 120) +
               " ! cldebayer name=a awb=true" + backend +
               " ! video/x-raw,format=NV12 ! queue ! clyuv2rgb name=b" + backend +
               " ! fakesink name=sink";
    };
    const Pipeline pipeline(describe(on("")));
    EXPECT_EQ(pipeline.playForLastBuffer("sink"),
              Pipeline(describe(" backend=cpu")).playForLastBuffer("sink"));
    const Stats a = pipeline.stats("a");
    const Stats b = pipeline.stats("b");
    EXPECT_EQ(b[onDevice() ? "frames-opencl" : "frames-cpu"], 5U);
    EXPECT_EQ(a["uploads"], discrete() ? 5U : 0U);
    EXPECT_EQ(a["downloads"] + a["host-copies"] + b["uploads"] + b["host-copies"], 0U);
    EXPECT_EQ(b["downloads"], discrete() ? 1U : 0U);
}

TEST_P(ClDebayer, BadSettingsAreNamedAndChangeNothing)
{
    Harness harness(on("cldebayer") + " color-matrix=\"<0,0,1,0,1,0,1,0,0>\"", "", "video/x-raw");
    const Raw raw = flat("rggb", {200, 100, 50});
    for (const char *matrix : {"<1,0,0>", "<1,0,0,0,1,0,0,0,x>", "<1,0,0,0,1,0,0,0,17>"}) {
        set(harness, "color-matrix", matrix);
        EXPECT_TRUE(oneMessage(harness.warnings(), {"color-matrix", "nine"})) << matrix;
    }
    set(harness, "black-level", "256");
    for (int frame = 0; frame < 2; frame++)
        EXPECT_EQ(error(harness, raw, Rgb{50, 100, 200}), "");
    EXPECT_TRUE(oneMessage(harness.warnings(), {"black-level 256", "8-bit"}));
    expectFrames(harness, 2);
}

ON_EVERY_PATH(ClDebayer);

TEST(ClDebayerElement, AWarningFromBeforeTheBusIsPostedAtTheStart)
{
    const Pipeline pipeline("fakesrc num-buffers=0 ! cldebayer color-matrix=\"<1,2>\" ! fakesink");
    gst_element_set_state(pipeline.get(), GST_STATE_PAUSED);
    Messages messages{Ref<GstBus>(gst_element_get_bus(pipeline.get()))};
    EXPECT_TRUE(oneMessage(messages.take(GST_MESSAGE_WARNING), {"color-matrix", "2 values"}));
}

TEST(ClDebayerElement, CapsPastTheLimitsDoNotLink)
{
    const std::string deep = "video/x-raw,format=ARGB64";
    EXPECT_TRUE(links("cldebayer", bayerCaps("rggb", 16384, 16384), "video/x-raw"));
    EXPECT_TRUE(links("cldebayer", bayerCaps("rggb", 16384, 16383), deep));
    EXPECT_FALSE(links("cldebayer", bayerCaps("rggb", 16384, 16384), deep));
    EXPECT_FALSE(links("cldebayer", bayerCaps("rggb", 16386, 16), "ANY"));
    EXPECT_FALSE(links("cldebayer", bayerCaps("rggb", 1, 16), "ANY"));
    EXPECT_FALSE(links("cldebayer", bayerCaps("rggb14m", 16, 16), "ANY"));
    EXPECT_FALSE(links("cldebayer", bayerCaps("rggb", 16, 16), "video/x-raw,format=RGB8P"));
}

} // namespace
} // namespace clvideo::test
