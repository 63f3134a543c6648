// SPDX-License-Identifier: LGPL-2.1-or-later
// These tests check that clyuv2rgb produces the colours that its caps describe.
#include "image/pixel_format.h"
#include "support/fixture.h"

namespace clvideo::test {
namespace {

using Yuv = std::array<int, 3>;
using reference::Rgb;

class ClYuv2Rgb : public PathTest {
protected:
    // Even rows of each plane get the first colour, and odd rows the second.
    Ref<GstBuffer> striped(const std::string &caps, Yuv even, Yuv odd)
    {
        Ref<GstBuffer> buffer = noise(caps);
        const GstVideoInfo info = videoInfo(caps);
        const Mapping mapping(buffer.get(), GST_MAP_WRITE);
        const HostImage image = mapping.image(caps);
        for (int c = 0; c < 3; c++) {
            // Interlaced layouts round the chroma's rows up to whole pairs.
            for (int y = 0; y < roundUp(GST_VIDEO_INFO_COMP_HEIGHT(&info, c), 2); y++) {
                for (int x = 0; x < GST_VIDEO_INFO_COMP_WIDTH(&info, c); x++)
                    reference::setSample(image, *info.finfo, c, x, y, (y % 2 ? odd : even)[c]);
            }
        }
        return buffer;
    }

    static std::string stripeError(const Harness &harness, const Ref<GstBuffer> &out, Rgb even,
                                   Rgb odd)
    {
        return reference::mismatch(Mapping(out.get()).image(harness.outputCaps()), "BGRx",
                                   [&](int, int y) { return y % 2 ? odd : even; });
    }

    // Converts noise with these caps, and compares the result with the reference.
    std::string noiseError(Harness &harness, const std::string &caps,
                           const reference::YuvSettings &settings = {})
    {
        harness.setInput(caps);
        const Ref<GstBuffer> in = noise(caps);
        const Ref<GstBuffer> out = harness.process(again(in));
        return conversionError(in, caps, out, harness.outputCaps(), settings);
    }
};

TEST_P(ClYuv2Rgb, ColorimetryAloneAppliesToTheNextFrame)
{
    Harness harness(on("clyuv2rgb"), "", "video/x-raw");
    for (const auto &[colorimetry, rgb] : {std::pair{"bt601", Rgb{201, 43, 10}},
                                           {"1:4:0:0", {191, 52, 23}},
                                           {"bt709", {215, 56, 6}},
                                           {"1:3:0:0", {203, 63, 19}}}) {
        const std::string caps =
            videoCaps("I420", 64, 48, std::string(",colorimetry=") + colorimetry);
        harness.setInput(caps);
        const Ref<GstBuffer> out = harness.process(striped(caps, {90, 90, 200}, {90, 90, 200}));
        EXPECT_EQ(stripeError(harness, out, rgb, rgb), "") << colorimetry;
    }
    expectFrames(harness, 4);
    EXPECT_LE(driver().builds, 1);
}

TEST_P(ClYuv2Rgb, GivesLimitedRangeIfAsked)
{
    const std::string caps = videoCaps("I420", 64, 48, ",colorimetry=bt709");
    Harness harness(on("clyuv2rgb"), caps, "video/x-raw,format=BGRx,colorimetry=bt709");
    const Ref<GstBuffer> out = harness.process(striped(caps, {90, 90, 200}, {90, 90, 200}));
    EXPECT_EQ(stripeError(harness, out, {201, 64, 21}, {201, 64, 21}), "");
    expectFrames(harness, 1);
}

TEST_P(ClYuv2Rgb, CapsGiveTheMatrixAndRange)
{
    struct Case {
        const char *format;
        int height;
        const char *tag;
        Colorimetry expected;
    };
    const std::vector<Case> cases = {
        {"I420", 576, "", {Matrix::Bt601, false}},
        {"I420", 578, "", {Matrix::Bt709, false}},
        {"I420", 2160, "", {Matrix::Bt709, false}},
        {"I420", 578, ",colorimetry=1:0:0:0", {Matrix::Bt709, true}},
        {"I420", 8, ",colorimetry=0:3:0:0", {Matrix::Bt709, false}},
        {"I420", 8, ",colorimetry=sRGB", {Matrix::Bt601, false}},
        {"I420", 8, ",colorimetry=2:6:0:0", {Matrix::Bt2020, false}},
        {"I420", 8, ",colorimetry=smpte240m", {Matrix::Smpte240m, false}},
        {"I420", 8, ",colorimetry=1:2:0:0", {Matrix::Fcc, true}},
        {"GRAY8", 8, "", {Matrix::Bt601, true}},
        {"GRAY8", 8, ",colorimetry=2:4:0:0", {Matrix::Bt601, false}},
    };
    Harness harness(on("clyuv2rgb"), "", "video/x-raw");
    for (const Case &each : cases) {
        const std::string caps = videoCaps(each.format, 32, each.height, each.tag);
        EXPECT_EQ(noiseError(harness, caps, {"", each.expected}), "") << caps;
    }
    expectFrames(harness, cases.size());
}

TEST_P(ClYuv2Rgb, ConvertsEveryInputFormat)
{
    Harness harness(on("clyuv2rgb"), "", "video/x-raw");
    for (const PixelFormat &format : yuvFormats()) {
        const std::string caps = videoCaps(format.name, 133, 7, ",colorimetry=2:4:0:0");
        EXPECT_EQ(noiseError(harness, caps), "") << caps;
    }
    expectFrames(harness, 17);
}

// This test catches a layout that both the element and the reference misread.
TEST_P(ClYuv2Rgb, ReadsEveryFormatAsStockElementsWriteIt)
{
    for (const PixelFormat &format : yuvFormats()) {
        const Pipeline pipeline("videotestsrc num-buffers=1 pattern=solid-color "
                                "foreground-color=0xffc86432 ! " +
                                videoCaps(format.name, 128, 8) + " ! " + on("clyuv2rgb") +
                                " name=it ! video/x-raw,format=RGB ! fakesink name=sink");
        const std::vector<uint8_t> pixels = pipeline.playForLastBuffer("sink");
        // Luma that is off by half a code and chroma by one make 0.6 + 2.1 codes of blue.
        for (size_t channel = 0; channel < 3 && format.hasChroma(); channel++)
            EXPECT_NEAR(pixels.at(channel), (std::array{200, 100, 50}[channel]), 3) << format.name;
        EXPECT_EQ(pipeline.stats("it").text("backend"), onDevice() ? "opencl" : "cpu");
    }
}

TEST_P(ClYuv2Rgb, GivesEveryOutputFormat)
{
    for (const char *format :
         {"RGB", "BGR", "RGBA", "BGRA", "ARGB", "ABGR", "RGBx", "BGRx", "xRGB", "xBGR", "RGB16"}) {
        Harness harness(on("clyuv2rgb"), "", videoCaps(format, 133, 7));
        EXPECT_EQ(noiseError(harness, videoCaps("NV12", 133, 7)), "") << format;
        expectFrames(harness, 1);
    }
}

TEST_P(ClYuv2Rgb, LastRowAndColumnAreRight)
{
    Harness harness(on("clyuv2rgb"), "", "video/x-raw,format=RGB");
    for (const char *format : {"I420", "NV12", "YUY2"}) {
        for (const auto &[width, height] : {std::pair{1, 1}, {3, 3}, {321, 241}, {1278, 720}}) {
            const std::string caps = videoCaps(format, width, height, ",colorimetry=bt601");
            EXPECT_EQ(noiseError(harness, caps), "") << caps;
        }
    }
    expectFrames(harness, 12);
}

TEST_P(ClYuv2Rgb, LinearFollowsChromaSiteAndCanBeSetWhilePlaying)
{
    Harness harness(on("clyuv2rgb"), "", "video/x-raw");
    const std::string untagged = videoCaps("NV12", 133, 10);
    EXPECT_EQ(noiseError(harness, untagged), "");

    harness.set("chroma-resampler", "linear");
    for (const auto &[tag, site] : {std::pair{"", ChromaSite{false, false}},
                                    {",chroma-site=jpeg", {false, false}},
                                    {",chroma-site=mpeg2", {true, false}},
                                    {",chroma-site=dv", {true, true}}})
        EXPECT_EQ(noiseError(harness, untagged + tag, {"", {}, true, site}), "") << tag;
    EXPECT_EQ(noiseError(harness, videoCaps("NV12", 40, 720),
                         {"", {Matrix::Bt709, false}, true, {true, false}}),
              "");
    expectFrames(harness, 6);
}

TEST_P(ClYuv2Rgb, FieldsKeepTheirOwnColour)
{
    const Rgb red{254, 0, 0};
    const Rgb blue{0, 0, 255};
    for (const char *resampler : {"nearest", "linear"}) {
        Harness harness(on("clyuv2rgb") + " chroma-resampler=" + resampler, "", "video/x-raw");
        for (const int height : {48, 486, 6}) {
            const std::string caps = videoCaps("I420", 96, height, ",interlace-mode=interleaved");
            harness.setInput(caps);
            const Ref<GstBuffer> out =
                harness.process(striped(caps, {81, 90, 240}, {41, 240, 110}));
            EXPECT_EQ(stripeError(harness, out, red, blue), "") << resampler << " " << height;
        }
        // A frame of two rows has one row of chroma, which its fields share.
        reference::YuvSettings settings;
        settings.linear = resampler == std::string("linear");
        const std::string flat = videoCaps("I420", 96, 2, ",interlace-mode=interleaved");
        EXPECT_EQ(noiseError(harness, flat, settings), "") << resampler;
        expectFrames(harness, 4);
    }
}

TEST_P(ClYuv2Rgb, MixedFollowsEachBuffersFlag)
{
    const std::string caps = videoCaps("I420", 96, 48);
    Harness harness(on("clyuv2rgb"), caps + ",interlace-mode=mixed", "video/x-raw");
    for (const bool interlaced : {true, false, true}) {
        const Ref<GstBuffer> in = noise(caps);
        if (interlaced)
            GST_BUFFER_FLAG_SET(in.get(), GST_VIDEO_BUFFER_FLAG_INTERLACED);
        const Ref<GstBuffer> out = harness.process(again(in));
        EXPECT_EQ(conversionError(in, interlaced ? caps + ",interlace-mode=interleaved" : caps, out,
                                  harness.outputCaps()),
                  "");
    }
    expectFrames(harness, 3);
}

ON_EVERY_PATH(ClYuv2Rgb);

} // namespace
} // namespace clvideo::test
