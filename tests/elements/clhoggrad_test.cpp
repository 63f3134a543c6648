// SPDX-License-Identifier: LGPL-2.1-or-later
#include "reference/hog.h"
#include "support/fixture.h"
#include "support/hog_buffer.h"

#include <cmath>
#include <fstream>

namespace clvideo::test {
namespace {

class ClHogGrad : public PathTest {
protected:
    template <typename Scene>
    Ref<GstBuffer> paint(int width, int height, const Scene &scene)
    {
        const std::string caps = videoCaps("GRAY8", width, height);
        Ref<GstBuffer> buffer = noise(caps);
        const Mapping mapping(buffer.get(), GST_MAP_WRITE);
        const HostImage image = mapping.image(caps);
        for (int y = 0; y < height; y++) {
            for (int x = 0; x < width; x++)
                image.row(0, y)[x] = static_cast<uint8_t>(scene(x, y));
        }
        return buffer;
    }

    static std::string error(const Harness &harness, const Mapping &out, const HostImage &in,
                             const std::string &format, const hog::Settings &settings)
    {
        const reference::Hog expected(in, format, settings);
        const Rect size = in.picture;
        if (harness.outputCaps().rfind(kGradientCaps, 0) == 0)
            return expected.gradientMismatch(
                gradientImage(out.data(), out.size(), size.width, size.height));
        return expected.blockMismatch(
            blockImage(out.data(), out.size(), size.width, size.height, settings));
    }

    std::string errorOnNoise(Harness &harness, const std::string &caps,
                             const hog::Settings &settings)
    {
        const Ref<GstBuffer> in = noise(caps);
        const Ref<GstBuffer> out = harness.process(again(in));
        return error(harness, Mapping(out.get()), Mapping(in.get()).image(caps),
                     videoInfo(caps).finfo->name, settings);
    }
};

TEST_P(ClHogGrad, FollowsOpenCvsConventions)
{
    Harness harness(on("clhoggrad") + " gamma-correction=false", videoCaps("GRAY8", 9, 7), "ANY");
    const Ref<GstBuffer> out =
        harness.process(paint(9, 7, [](int x, int y) { return 2 * x + 3 * y; }));
    const Mapping mapping(out.get());
    const std::vector<double> votes =
        reference::spreadVotes(gradientImage(mapping.data(), mapping.size(), 9, 7), 4, 3, 9);
    // The gradient (4, 6) has the angle 56.31 degrees, which is 0.3155 of the way from bin 2 to 3.
    // That share may be off by 1.3e-5 half turns x 9 bins, and the magnitude of 7.2111 by 2.3e-5.
    EXPECT_NEAR(votes.at(2), 7.2111 * 0.6845, 0.0011);
    EXPECT_NEAR(votes.at(3), 7.2111 * 0.3155, 0.0011);
    expectFrames(harness, 1);
}

TEST_P(ClHogGrad, ANearTieGoesToTheChannelThatOpenCvChooses)
{
    const std::string caps = videoCaps("BGR", 16, 16);
    const Ref<GstBuffer> in = noise(caps);
    const auto set = [&](gsize x, gsize y, std::array<uint8_t, 3> pixel) {
        gst_buffer_fill(in.get(), 3 * (16 * y + x), pixel.data(), pixel.size());
    };
    for (gsize at = 0; at < 256; at++)
        set(at % 16, at / 16, {30, 39, 27});
    set(7, 8, {33, 40, 26});
    set(9, 8, {27, 37, 25});
    set(8, 7, {31, 38, 25});
    set(8, 9, {33, 41, 31});

    Harness harness(on("clhoggrad"), caps, kBlockCaps);
    const Ref<GstBuffer> out = harness.process(again(in));
    const Mapping block(out.get());
    // This is OpenCV's value, within the manual's limit. See tests/peers/hog_test.cpp.
    EXPECT_NEAR(reference::floatAt(rawImage(block.data(), 1, 1, 0), 35, 0), 0.1522, 0.002);
    expectFrames(harness, 1);
}

TEST_P(ClHogGrad, FlatInputGivesZeros)
{
    for (const auto &[caps, floats] :
         {std::pair{kGradientCaps, 2 * 40 * 24}, {kBlockCaps, 8 * 36}}) {
        Harness harness(on("clhoggrad"), videoCaps("GRAY8", 40, 24), caps);
        const Ref<GstBuffer> out = harness.process(paint(40, 24, [](int, int) { return 77; }));
        const Mapping mapping(out.get());
        for (int index = 0; index < floats; index++)
            ASSERT_EQ(reference::floatAt(rawImage(mapping.data(), 1, 1, 0), index, 0), 0) << caps;
        expectFrames(harness, 1);
    }
}

TEST_P(ClHogGrad, TwoElementsWithOtherSettingsAtOddSizes)
{
    const hog::Settings other{13, true, false, 6};
    for (const char *output : {kGradientCaps, kBlockCaps}) {
        Harness usual(on("clhoggrad"), "", output);
        Harness unusual(on("clhoggrad") + hogProperties(other), "", output);
        for (const std::string &caps :
             {videoCaps("RGB", 77, 101), videoCaps("UYVY", 257, 64), videoCaps("NV12", 641, 481)}) {
            usual.setInput(caps);
            unusual.setInput(caps);
            EXPECT_EQ(errorOnNoise(usual, caps, {}), "") << caps;
            EXPECT_EQ(errorOnNoise(unusual, caps, other), "") << caps;
        }
        expectFrames(usual, 3);
        expectFrames(unusual, 3);
    }
}

TEST_P(ClHogGrad, PropertiesChangeWhilePlaying)
{
    const std::string caps = videoCaps("GRAY8", 70, 40);
    Harness harness(on("clhoggrad"), caps, kBlockCaps);
    EXPECT_EQ(errorOnNoise(harness, caps, {}), "");
    const int builds = driver().builds;
    g_object_set(harness.element(), "gamma-correction", FALSE, nullptr);
    EXPECT_EQ(errorOnNoise(harness, caps, {9, false, false, 8}), "");
    g_object_set(harness.element(), "bins", 18, "signed", TRUE, "cell-size", 5, nullptr);
    EXPECT_EQ(errorOnNoise(harness, caps, {18, true, false, 5}), "");
    EXPECT_TRUE(
        oneMessage({harness.outputCaps()},
                   {"blocks-x=(int)13", "blocks-y=(int)7", "bins=(int)18", "cell-size=(int)5",
                    "signed=(boolean)true", "framerate=(fraction)30/1"}));
    EXPECT_EQ(driver().builds, builds);
    expectFrames(harness, 3);
}

TEST_P(ClHogGrad, CropsAndKeepsTimeAndMetas)
{
    const std::string stored = videoCaps("GRAY8", 60, 44);
    Harness harness(on("clhoggrad"), videoCaps("GRAY8", 41, 33), kBlockCaps);
    const Ref<GstBuffer> in = noise(stored);
    gst_buffer_add_video_meta(in.get(), GST_VIDEO_FRAME_FLAG_NONE, GST_VIDEO_FORMAT_GRAY8, 60, 44);
    addCropMeta(in, {7, 5, 41, 33});
    gst_buffer_add_video_region_of_interest_meta(in.get(), "face", 1, 2, 3, 4);
    GST_BUFFER_PTS(in.get()) = 1234;
    GST_BUFFER_OFFSET(in.get()) = 56;

    const Ref<GstBuffer> out = harness.process(again(in));
    const Mapping source(in.get());
    HostImage image = source.image(stored);
    image.picture = {7, 5, 41, 33};
    EXPECT_EQ(error(harness, Mapping(out.get()), image, "GRAY8", {}), "");
    EXPECT_EQ(GST_BUFFER_PTS(out.get()), 1234U);
    EXPECT_EQ(GST_BUFFER_OFFSET(out.get()), 56U);
    EXPECT_NE(gst_buffer_get_video_region_of_interest_meta(out.get()), nullptr);
    EXPECT_EQ(gst_buffer_get_video_meta(out.get()), nullptr);
    EXPECT_EQ(gst_buffer_get_video_crop_meta(out.get()), nullptr);
    expectFrames(harness, 1);
}

TEST_P(ClHogGrad, GlyphsRunAlongTheEdges)
{
    // The second cell has a vertical edge, and the fifth has a diagonal one.
    Harness harness(on("clhoggrad") + " bins=18 cell-size=9", videoCaps("GRAY8", 63, 9),
                    "video/x-raw");
    const Ref<GstBuffer> out =
        harness.process(paint(63, 9, [](int x, int y) { return x > 13 && x - 36 < y ? 220 : 20; }));
    const Mapping mapping(out.get());
    const HostImage image = mapping.image(harness.outputCaps());
    const auto grey = [&](int x, int y) { return image.row(0, y)[4 * x + 1]; };

    EXPECT_STREQ(videoInfo(harness.outputCaps()).finfo->name, "BGRx");
    // An edge of 200 codes gives far more votes than those that draw a line at half brightness.
    for (int along = 2; along < 7; along++) {
        EXPECT_GT(grey(13, along), 150);
        EXPECT_GT(grey(36 + along, along), 150);
        EXPECT_EQ(grey(22, along), 0);
    }
    EXPECT_EQ(grey(10, 4), 0);
    EXPECT_EQ(grey(43, 1), 0);
    expectFrames(harness, 1);
}

// The dumps in tests/data represent files that users have stored. They must never be regenerated.
TEST_P(ClHogGrad, StoredLayoutsStayAsTheyAre)
{
    const auto scene = [](int x, int y) { return (x * x + 3 * x * y + 7 * y) % 256; };
    for (const auto &[caps, name] :
         {std::pair{kGradientCaps, "hog-gradient-32x24.bin"}, {kBlockCaps, "hog-blocks-3x2.bin"}}) {
        std::ifstream file(std::string(g_getenv("CLVIDEO_TEST_DATA")) + "/" + name,
                           std::ios::binary);
        std::vector<uint8_t> dump{std::istreambuf_iterator(file), {}};
        Harness harness(on("clhoggrad"), videoCaps("GRAY8", 32, 24), caps);
        const Ref<GstBuffer> in = paint(32, 24, scene);
        const Ref<GstBuffer> out = harness.process(again(in));
        const Mapping source(in.get());
        const HostImage image = source.image(videoCaps("GRAY8", 32, 24));

        const Ref<GstBuffer> stored(gst_buffer_new_allocate(nullptr, dump.size(), nullptr));
        gst_buffer_fill(stored.get(), 0, dump.data(), dump.size());
        EXPECT_EQ(error(harness, Mapping(stored.get()), image, "GRAY8", {}), "") << name;
        EXPECT_EQ(error(harness, Mapping(out.get()), image, "GRAY8", {}), "") << name;
        expectFrames(harness, 1);
    }
}

ON_EVERY_PATH(ClHogGrad);

using ClHogGradCaps = ElementTest;

TEST_F(ClHogGradCaps, ThreadCountChangesNoBit)
{
    const std::string caps = videoCaps("BGRx", 641, 481);
    const Ref<GstBuffer> in = noise(caps);
    for (const char *output : {kGradientCaps, kBlockCaps, "video/x-raw"}) {
        const auto with = [&](const std::string &threads) {
            Harness harness("clhoggrad backend=cpu n-threads=" + threads, caps, output);
            return Mapping(harness.process(again(in)).get()).bytes();
        };
        EXPECT_TRUE(with("1") == with("5")) << output;
    }
}

TEST_F(ClHogGradCaps, RgbInputNeverPassesThrough)
{
    const std::string caps = videoCaps("BGRx", 32, 32);
    EXPECT_EQ(Harness("clhoggrad backend=cpu", caps, "ANY").outputCaps().rfind(kGradientCaps, 0),
              0U);
    Harness harness("clhoggrad backend=cpu", caps, caps);
    harness.process(noise(caps));
    EXPECT_EQ(harness.stats()["frames-cpu"], 1U);
    EXPECT_FALSE(gst_base_transform_is_qos_enabled(GST_BASE_TRANSFORM(harness.element())));
}

TEST_F(ClHogGradCaps, OnlyWhatFitsLinks)
{
    const std::string blocks = kBlockCaps;
    EXPECT_TRUE(links("clhoggrad", videoCaps("GRAY8", 1, 1), kGradientCaps));
    EXPECT_TRUE(links("clhoggrad", videoCaps("GRAY8", 16, 16), blocks));
    EXPECT_FALSE(links("clhoggrad", videoCaps("GRAY8", 15, 16), blocks));
    EXPECT_TRUE(links("clhoggrad", videoCaps("GRAY8", 39, 16), blocks + ",blocks-x={1,3}"));
    EXPECT_FALSE(links("clhoggrad", videoCaps("GRAY8", 40, 16), blocks + ",blocks-x={1,3}"));
    EXPECT_FALSE(links("clhoggrad", videoCaps("GRAY8", 64, 64), blocks + ",bins=12"));
    EXPECT_FALSE(links("clhoggrad", videoCaps("P010_10LE", 64, 64), "ANY"));
    EXPECT_TRUE(links("clhoggrad", videoCaps("GRAY8", 16384, 13107), kGradientCaps));
    EXPECT_FALSE(links("clhoggrad", videoCaps("GRAY8", 16384, 13108), kGradientCaps));
    EXPECT_FALSE(links("clhoggrad bins=64 cell-size=4", videoCaps("GRAY8", 8192, 8192), blocks));
}

} // namespace
} // namespace clvideo::test
