// SPDX-License-Identifier: LGPL-2.1-or-later
// Tests what cldebayer does beside demosaicing: geometry, mono sensors and exposure.
#include "elements/cldebayer_fixture.h"
#include "reference/rgb2yuv.h"

#include <cmath>

namespace clvideo::test {
namespace {

class ClDebayerCamera : public DebayerTest {
protected:
    static std::pair<int, int> outputSize(const Harness &harness)
    {
        const GstVideoInfo info = videoInfo(harness.outputCaps());
        return {info.width, info.height};
    }
};

TEST_P(ClDebayerCamera, TheCropSetsTheSizeAndMovesWithoutCompiling)
{
    const Raw raw = rawNoise("rggb", 100, 20, 100);
    const reference::Picture whole = raw.demosaiced();
    Harness harness(on("cldebayer"), raw.caps(), "video/x-raw");
    demosaic(harness, raw);
    const int builds = driver().builds;
    const std::vector<std::pair<const char *, Rect>> cases = {
        {"<1,2,71,11>", {1, 2, 71, 11}},   {"<28,9,71,11>", {28, 9, 71, 11}},
        {"<90,-5,50,10>", {90, 0, 10, 5}}, {"<3,3,1,1>", {3, 3, 1, 1}},
        {"<0,0,0,0>", {0, 0, 100, 20}},    {"<>", {0, 0, 100, 20}}};
    for (const auto &[text, part] : cases) {
        set(harness, "crop", text);
        const Ref<GstBuffer> out = harness.process(again(raw.buffer));
        EXPECT_EQ(outputSize(harness), std::pair(part.width, part.height)) << text;
        EXPECT_EQ(
            reference::mismatch(Mapping(out.get()).image(harness.outputCaps()), "BGRx",
                                [&, at = part](int x, int y) { return whole(at.x + x, at.y + y); }),
            "")
            << text;
    }
    EXPECT_TRUE(harness.warnings().empty());
    EXPECT_EQ(driver().builds, builds);
    expectFrames(harness, 7);
}

TEST_P(ClDebayerCamera, ACropThatMissesIsBlackAndKeepsTheSize)
{
    const Raw raw = flat("rggb", {200, 100, 50});
    gst_buffer_add_video_region_of_interest_meta(raw.buffer.get(), "part", 1, 1, 8, 4);
    // Less contrast would lift black.
    Harness harness(on("cldebayer") + " crop=<100,0,8,8> awb=true contrast=0.5", "", "video/x-raw");
    EXPECT_EQ(error(harness, raw, Rgb{0, 0, 0}), "");
    EXPECT_EQ(outputSize(harness), std::pair(72, 12));
    EXPECT_TRUE(oneMessage(harness.warnings(), {"<100,0,8,8>", "misses", "72x12"}));
    const int builds = driver().builds;

    for (const char *crop : {"<0,12,8,8>", "<-8,0,8,8>", "<4,4,0,8>", "<4,4,8,0>"}) {
        set(harness, "crop", "<2,2,20,6>");
        EXPECT_EQ(error(harness, raw, Rgb{164, 164, 164}), "");
        set(harness, "crop", crop);
        EXPECT_EQ(error(harness, raw, Rgb{0, 0, 0}), "") << crop;
        EXPECT_EQ(outputSize(harness), std::pair(20, 6)) << crop;
        EXPECT_TRUE(oneMessage(harness.warnings(), {crop, "background"}));
    }
    EXPECT_EQ(gst_buffer_get_video_region_of_interest_meta_id(demosaic(harness, raw).get(), 0),
              nullptr);
    EXPECT_EQ(driver().builds, builds);

    // The black must not be read from outside a smaller frame.
    EXPECT_EQ(error(harness, rawNoise("rggb", 12, 8, 12), Rgb{0, 0, 0}), "");
    EXPECT_EQ(outputSize(harness), std::pair(12, 6));
    expectFrames(harness, 11);
}

TEST_P(ClDebayerCamera, ACropThatMissesFillsTheSizeThatDownstreamFixes)
{
    Harness harness(on("cldebayer") + " binning=2 crop=<100,0,16,8>", "",
                    "video/x-raw,format=NV12,width=8,height=4");
    const Ref<GstBuffer> out = demosaic(harness, flat("rggb", {200, 100, 50}));
    EXPECT_EQ(reference::yuvMismatch(Mapping(out.get()).image(harness.outputCaps()), "NV12",
                                     {Matrix::Bt601, false}, [](int, int) { return Rgb{}; }),
              "");
    expectFrames(harness, 1);
}

TEST_P(ClDebayerCamera, BinningDividesTheCropAndMovesMetas)
{
    const Raw raw = flat("rggb", {200, 100, 50});
    gst_buffer_add_video_region_of_interest_meta(raw.buffer.get(), "part", 21, 5, 16, 4);
    Harness harness(on("cldebayer") + " binning=2 crop=<1,1,70,11>", "", "video/x-raw");
    EXPECT_EQ(error(harness, raw, Rgb{200, 100, 50}), "");
    EXPECT_EQ(outputSize(harness), std::pair(35, 5));

    set(harness, "binning", "4");
    set(harness, "binning", "3");
    EXPECT_TRUE(oneMessage(harness.warnings(), {"binning", "3 is ignored"}));
    const Ref<GstBuffer> out = harness.process(again(raw.buffer));
    EXPECT_EQ(outputSize(harness), std::pair(17, 2));
    const auto *meta = gst_buffer_get_video_region_of_interest_meta_id(out.get(), 0);
    ASSERT_NE(meta, nullptr);
    EXPECT_EQ((std::array{meta->x, meta->y, meta->w, meta->h}), (std::array<guint, 4>{5, 1, 4, 1}));
    expectFrames(harness, 2);
}

TEST_P(ClDebayerCamera, MislabelledMonoFramesKeepEverySample)
{
    const Raw raw = rawNoise("rggb12p", 70, 6, 105);
    Harness harness(on("cldebayer") + " packing=12p gain-red=2 saturation=2",
                    videoCaps("GRAY16_LE", 70, 6), "video/x-raw");
    const Ref<GstBuffer> out = harness.process(again(raw.buffer));
    EXPECT_STREQ(videoInfo(harness.outputCaps()).finfo->name, "GRAY16_LE");
    const Mapping before(raw.buffer.get());
    const Mapping after(out.get());
    for (int at = 0; at < 70 * 6; at++) {
        ASSERT_NEAR(reference::RawLayout("16le").sample(after.data(), at),
                    reference::RawLayout("12p").sample(before.data(), at) * 65535.0 / 4095, 1);
    }
    expectFrames(harness, 1);
}

TEST_P(ClDebayerCamera, StuckPixelsVanishEvenAtTheBorders)
{
    const Raw raw = paint("rggb10m", [](int x, int y) {
        if (x == 7 * y || (x == 71 && y == 1) || (x == 1 && y == 10))
            return y % 3 == 0 ? Sensor{0, 0, 0} : Sensor{1023, 1023, 1023};
        return Sensor{800, 400, 200};
    });
    Harness harness(on("cldebayer") + " defect-correction=true", "", "video/x-raw");
    EXPECT_EQ(error(harness, raw, Rgb{199, 100, 50}), "");
    expectFrames(harness, 1);
}

TEST_P(ClDebayerCamera, HighlightsStayWhiteWhereRedIsStrongerThanGreen)
{
    Harness harness(on("cldebayer") + " awb=true", "", "video/x-raw");
    EXPECT_EQ(error(harness, flat("rggb", {125, 100, 50}), Rgb{125, 125, 125}), "");
    EXPECT_NEAR(harness.stats().number("gain-red"), 0.8, 1e-9);
    EXPECT_NEAR(harness.stats().number("level"), 125.0 / 255, 1e-9);
    EXPECT_EQ(error(harness, flat("rggb", {255, 255, 255}), Rgb{255, 255, 255}), "");
    EXPECT_EQ(error(harness, flat("rggb", {255, 230, 115}), Rgb{255, 255, 255}), "");
    expectFrames(harness, 3);
}

TEST_P(ClDebayerCamera, HighlightsStayNeutralUnderAGainBelowOne)
{
    Harness harness(on("cldebayer") + " awb=true gain-green=0.8", "", "video/x-raw");
    EXPECT_EQ(error(harness, flat("rggb", {125, 100, 50}), Rgb{100, 100, 100}), "");
    EXPECT_EQ(error(harness, flat("rggb", {255, 255, 255}), Rgb{204, 204, 204}), "");
    EXPECT_EQ(error(harness, flat("rggb", {255, 230, 115}), Rgb{204, 204, 204}), "");
    expectFrames(harness, 3);
}

TEST_P(ClDebayerCamera, ExposureIsMeasuredAndSettlesWithoutOvershoot)
{
    Harness harness(on("cldebayer") + " exposure-target=0.4", "", "video/x-raw");
    demosaic(harness, paint(
                          "rggb",
                          [](int x, int) {
                              return x < 18 ? Sensor{255, 255, 255} : Sensor{};
                          },
                          64));
    EXPECT_NEAR(harness.stats().number("clipped"), 18.0 / 64, 1e-9);
    EXPECT_NEAR(harness.stats().number("level"), 18.0 / 64, 1e-9);
    EXPECT_NEAR(harness.stats().number("exposure-factor"), 0.4 * 64 / 18, 1e-9);
    EXPECT_EQ(harness.stats().number("digital-gain"), 1);

    Harness automatic(on("cldebayer") + " exposure-target=0.4 auto-exposure=true", "",
                      "video/x-raw");
    EXPECT_EQ(error(automatic, flat("rggb", {80, 80, 80}), Rgb{102, 102, 102}), "");
    for (const int level : {10, 80}) {
        const double wanted = 102.0 / level;
        double left = std::log(automatic.stats().number("digital-gain") / wanted);
        for (int frame = 0; frame < 15; frame++) {
            demosaic(automatic, flat("rggb", {level, level, level}));
            const double now = std::log(automatic.stats().number("digital-gain") / wanted);
            EXPECT_TRUE(now / left > 0.5 && now / left < 1) << now / left;
            left = now;
        }
        EXPECT_LT(std::abs(left), 0.02);
    }
    EXPECT_EQ(automatic.stats()[onDevice() ? "frames-opencl" : "frames-cpu"], 31U);
}

TEST_P(ClDebayerCamera, AFrameOnTheDeviceIsMeasuredThere)
{
    const auto describe = [](const std::string &backend) {
        return "videotestsrc num-buffers=3 pattern=ball ! " + videoCaps("UYVY", 160, 120) +
               " ! clconvertscale name=a" + backend +
               " ! video/x-raw,format=GRAY8 ! "
               "cldebayer name=b auto-exposure=true" +
               backend + " ! fakesink name=sink";
    };
    const Pipeline pipeline(describe(on("")));
    const Pipeline onCpu(describe(" backend=cpu"));
    EXPECT_EQ(pipeline.playForLastBuffer("sink"), onCpu.playForLastBuffer("sink"));
    const Stats stats = pipeline.stats("b");
    EXPECT_GT(stats.number("digital-gain"), 1);
    EXPECT_EQ(stats.number("level"), onCpu.stats("b").number("level"));
    EXPECT_EQ(stats[onDevice() ? "frames-opencl" : "frames-cpu"], 3U);
    EXPECT_EQ(pipeline.stats("a")["downloads"] + stats["uploads"], 0U);
}

ON_EVERY_PATH(ClDebayerCamera);

TEST(ClDebayerElement, ACropSmallerThanTheBinningIsRefusedWithItsCause)
{
    Harness harness("cldebayer backend=cpu crop=<0,0,8,3> binning=4", bayerCaps("rggb", 64, 48),
                    "video/x-raw");
    EXPECT_TRUE(oneMessage(harness.errors(), {"smaller than", "binning=4"}));
}

TEST(ClDebayerElement, GreyIsChosenOnlyForAMonoSensor)
{
    // The frame's size tells the output's format.
    const std::vector<std::pair<std::string, size_t>> cases = {
        {"cldebayer", 4},
        {"cldebayer pattern=mono ! video/x-raw,format=GRAY8", 1},
        {"video/x-raw,format=GRAY8 ! cldebayer", 1},
        {"video/x-raw,format=GRAY16_BE ! cldebayer", 2},
        {"video/x-raw,format=GRAY8 ! cldebayer pattern=rggb", 4},
        {"cldebayer ! video/x-raw,format={GRAY16_LE,GRAY8}", 1},
        {"cldebayer ! video/x-raw,format=GRAY16_LE", 2},
        {"cldebayer binning=4 ! video/x-raw,width=320,height=240", 4}};
    for (auto [middle, pixelBytes] : cases) {
        middle.insert(middle.find("cldebayer") + 9, " backend=cpu");
        const Pipeline pipeline("videotestsrc num-buffers=1 ! " + middle + " ! fakesink name=sink");
        EXPECT_EQ(pipeline.playForLastBuffer("sink").size(), pixelBytes * 320 * 240) << middle;
    }
}

} // namespace
} // namespace clvideo::test
