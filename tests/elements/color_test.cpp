// SPDX-License-Identifier: LGPL-2.1-or-later
// These tests check HDR and wide gamut in every element that converts video.
#include "support/fixture.h"
#include "support/tensors.h"

#include <map>

namespace clvideo::test {
namespace {

using Codes = std::array<int, 3>;

constexpr int kWidth = 32;
constexpr int kHeight = 8;
// Before 1.18, GStreamer has no names for these.
const std::string kPq = GST_CHECK_VERSION(1, 18, 0) ? "bt2100-pq" : "2:6:14:7";
const std::string kHlg = GST_CHECK_VERSION(1, 18, 0) ? "bt2100-hlg" : "2:6:15:7";
const std::string kMastering =
    ",mastering-display-info=(string)35400:14600:8500:39850:6550:2300:15635:16450:40000000:1";
constexpr Codes kPqWhite = {573, 512, 512};

std::string tagged(const std::string &colorimetry, const std::string &more = "",
                   const std::string &format = "I420_10LE")
{
    return videoCaps(format, kWidth, kHeight, ",colorimetry=(string)" + colorimetry + more);
}

std::string withMaxCll(int peak)
{
    return ",content-light-level=(string)" + std::to_string(peak) + ":100";
}

Ref<GstBuffer> flat(const Codes &codes, const std::string &caps = tagged(kPq))
{
    Ref<GstBuffer> buffer(gst_buffer_new_allocate(nullptr, videoInfo(caps).size, nullptr));
    const Mapping bytes(buffer.get(), GST_MAP_WRITE);
    const HostImage image = bytes.image(caps);
    for (int plane = 0; plane < 3; plane++)
        std::fill_n(reinterpret_cast<uint16_t *>(image.data[plane]), image.planes[plane].span() / 2,
                    codes[plane]);
    return buffer;
}

// Every pixel of the packed RGB must be within 1 of the codes.
testing::AssertionResult shows(const Ref<GstBuffer> &rgb, const Codes &codes)
{
    const std::vector<uint8_t> bytes = Mapping(rgb.get()).bytes();
    for (size_t at = 0; at < bytes.size(); at++) {
        if (std::abs(bytes[at] - codes[at % 3]) > 1)
            return testing::AssertionFailure()
                   << "byte " << at << " is " << int{bytes[at]} << ", not " << codes[at % 3];
    }
    return testing::AssertionSuccess();
}

std::string fieldOf(const Harness &harness, const char *field)
{
    const Ref<GstCaps> caps(gst_caps_from_string(harness.outputCaps().c_str()));
    const gchar *text = gst_structure_get_string(gst_caps_get_structure(caps.get(), 0), field);
    return text ? text : "";
}

const std::array<std::array<std::string, 2>, 3> kToRgb = {
    {{"clconvertscale", "video/x-raw,format=RGB"},
     {"clyuv2rgb", "video/x-raw,format=RGB"},
     {"cltensor layout=nhwc type=uint8", kTensorCaps}}};

using Colors = PathTest;

TEST_P(Colors, HdrAndWideGamutBecomeSrgb)
{
    struct Patch {
        Codes in;
        Codes out;
    };
    const std::map<std::string, std::vector<Patch>> patches = {
        {kPq,
         {{{397, 512, 512}, {108, 108, 108}},
          {kPqWhite, {230, 230, 230}},
          {{723, 512, 512}, {255, 255, 255}},
          {{442, 476, 547}, {198, 119, 89}}}},
        {kHlg, {{{721, 512, 512}, {230, 230, 230}}}},
        {"bt2020", {{{539, 434, 600}, {200, 120, 90}}}}};
    for (const auto &[element, outCaps] : kToRgb) {
        for (const auto &[colorimetry, list] : patches) {
            SCOPED_TRACE(testing::Message() << element << " from " << colorimetry);
            Harness harness(on(element), tagged(colorimetry), outCaps);
            for (const Patch &patch : list)
                EXPECT_TRUE(shows(harness.process(flat(patch.in)), patch.out));
            EXPECT_EQ(fieldOf(harness, "colorimetry"), outCaps == kTensorCaps ? "" : "sRGB");
            expectFrames(harness, list.size());
        }
    }
}

#if GST_CHECK_VERSION(1, 18, 0)
TEST_P(Colors, NewMetadataAppliesToTheNextFrameAndCompilesNothing)
{
    for (const auto &[element, outCaps] : kToRgb) {
        SCOPED_TRACE(element);
        Harness harness(on(element), tagged(kPq), outCaps);
        EXPECT_TRUE(shows(harness.process(flat(kPqWhite)), {230, 230, 230}));
        until([&] { return harness.process(flat(kPqWhite)) && harness.stats().settled(); });
        const guint64 frames = harness.stats()[onDevice() ? "frames-opencl" : "frames-cpu"];
        const std::string caps = harness.outputCaps();
        const int builds = driver().builds;

        // MaxCLL overrules the mastering display's 4000 cd/m², unless it is 0.
        const std::vector<std::pair<std::string, int>> scenes = {
            {withMaxCll(4000), 210},
            {kMastering + withMaxCll(1000), 230},
            {kMastering + withMaxCll(0), 210},
            {withMaxCll(200), 255},
            {kMastering, 210},
            {",content-light-level=(string)bright", 230}};
        for (const auto &[metadata, code] : scenes) {
            harness.setInput(tagged(kPq, metadata));
            const int launches = driver().launches;
            EXPECT_TRUE(shows(harness.process(flat(kPqWhite)), {code, code, code})) << metadata;
            // A self-check of new kernels would launch many more.
            EXPECT_EQ(driver().launches - launches > 0, onDevice());
            EXPECT_LE(driver().launches - launches, 3);
            EXPECT_EQ(harness.outputCaps(), caps);
        }
        EXPECT_EQ(driver().builds, builds);
        EXPECT_EQ(harness.stats()[onDevice() ? "frames-opencl" : "frames-cpu"],
                  frames + scenes.size());
    }
}
#endif

ON_EVERY_PATH(Colors);

using ColorCaps = ElementTest;

TEST_F(ColorCaps, WithoutManagementOnlyTheMatrixAndTheRangeAreConverted)
{
    for (const auto &[element, outCaps] : kToRgb) {
        SCOPED_TRACE(element);
        Harness harness(element + " backend=cpu color-management=none", tagged(kPq), outCaps);
        EXPECT_TRUE(shows(harness.process(flat(kPqWhite)), {148, 148, 148}));
        EXPECT_EQ(fieldOf(harness, "colorimetry"), outCaps == kTensorCaps ? "" : "1:1:14:7");
        harness.set("color-management", "auto");
        EXPECT_TRUE(shows(harness.process(flat(kPqWhite)), {230, 230, 230}));
        EXPECT_EQ(fieldOf(harness, "colorimetry"), outCaps == kTensorCaps ? "" : "sRGB");
    }
}

TEST_F(ColorCaps, HdrStaysOnlyInTenBitsOrMore)
{
    const std::string metadata = kMastering + withMaxCll(600);
    for (const auto &[out, colorimetry] :
         std::vector<std::pair<std::string, std::string>>{{"I420", "bt709"},
                                                          {"NV12,width=16", "bt709"},
                                                          {"BGRx", "sRGB"},
                                                          {"GRAY8", "1:4:0:0"},
                                                          {"I420_10LE,colorimetry=bt709", "bt709"},
                                                          {"I420_10LE,width=16", kPq},
                                                          {"P010_10LE", kPq},
                                                          {"ARGB64", "1:1:14:7"}}) {
        Harness harness("clconvertscale backend=cpu", tagged(kPq, metadata),
                        "video/x-raw,format=" + out);
        harness.process(flat(kPqWhite));
        const bool hdr = colorimetry == kPq || colorimetry == "1:1:14:7";
        EXPECT_EQ(fieldOf(harness, "colorimetry"), colorimetry) << out;
        EXPECT_EQ(fieldOf(harness, "content-light-level"), hdr ? "600:100" : "") << out;
        EXPECT_EQ(fieldOf(harness, "mastering-display-info").empty(), !hdr) << out;
        EXPECT_EQ(harness.stats().text("plan").find("tone-map") == std::string::npos, hdr) << out;
    }
}

TEST_F(ColorCaps, AListFromDownstreamIsAChoice)
{
    struct Case {
        const char *element;
        std::string in;
        std::string out;
        std::string chosen;
    };
    const std::string hdrFirst = ",colorimetry=(string){" + kPq + ",bt2020,2:3:7:1}";
    const std::vector<Case> cases = {
        {"clconvertscale", "bt601", "NV12" + hdrFirst, "2:3:7:1"},
        {"clconvertscale", "bt601", "P010_10LE" + hdrFirst, "2:3:7:1"},
        {"clconvertscale", kPq, "RGB" + hdrFirst, "2:3:7:1"},
        {"clconvertscale", "bt2020", "I420" + hdrFirst, "2:3:7:1"},
        {"clconvertscale", "1:6:7:7", "P010_10LE" + hdrFirst, "bt2020"},
        {"clconvertscale", kHlg, "P010_10LE" + hdrFirst, "2:3:7:1"},
        {"clyuv2rgb", kPq, "RGB" + hdrFirst, "2:3:7:1"},
        {"clyuv2rgb", "bt601", "RGB" + hdrFirst, "2:3:7:1"},
        {"clconvertscale", kPq, "I420" + withMaxCll(400), "bt709"}};
    for (const Case &each : cases) {
        Harness harness(std::string(each.element) + " backend=cpu", tagged(each.in),
                        "video/x-raw,format=" + each.out);
        harness.process(flat(kPqWhite));
        EXPECT_EQ(fieldOf(harness, "colorimetry"), each.chosen)
            << each.element << " from " << each.in << " to " << each.out;
    }
}

TEST_F(ColorCaps, OnlyFramesThatKeepTheirColorSpacePassThrough)
{
    const auto passes = [&](const std::string &properties, const std::string &in,
                            const std::string &out) {
        Harness harness("clconvertscale backend=cpu " + properties, in, out);
        const Ref<GstBuffer> frame = noise(in);
        return harness.process(again(frame)) == frame;
    };
    EXPECT_TRUE(passes("", tagged(kPq, kMastering), "video/x-raw"));
    EXPECT_FALSE(passes("", tagged(kPq), tagged(kHlg)));
    EXPECT_FALSE(passes("", tagged(kHlg, "", "I420"), "video/x-raw"));
    EXPECT_TRUE(passes("color-management=none", tagged(kHlg, "", "I420"), "video/x-raw"));
    EXPECT_TRUE(passes("color-management=none", tagged(kPq), tagged("bt2020")));
    // These differ in their transfer function and primaries, but too little to be trusted.
    EXPECT_TRUE(passes("", tagged("2:3:7:4", "", "I420"), tagged("bt709", "", "I420")));
    EXPECT_TRUE(passes("", tagged("2:3:0:99", "", "I420"), tagged("bt709", "", "I420")));
}

TEST_F(ColorCaps, ARecordingKeepsItsCapsWhenTheInputBecomesHdr)
{
    Harness harness("clconvertscale backend=cpu", tagged("bt601"), "video/x-raw,format=I420");
    harness.process(flat(kPqWhite));
    const std::string caps = harness.outputCaps();
    harness.setInput(tagged(kPq, withMaxCll(1000)));
    EXPECT_NEAR(Mapping(harness.process(flat(kPqWhite)).get()).data()[0], 16 + 219 * 230.5 / 255,
                1);
    EXPECT_EQ(harness.outputCaps(), caps);
}

TEST_F(ColorCaps, AWhiteBorderOfHdrHasSdrsWhite)
{
    Harness harness("clconvertscale backend=cpu background-color=0xffffffff", tagged(kPq),
                    "video/x-raw,format=I420_10LE,width=32,height=32,pixel-aspect-ratio=1/1");
    const Ref<GstBuffer> out = harness.process(flat({64, 512, 512}));
    EXPECT_EQ(*reinterpret_cast<const uint16_t *>(Mapping(out.get()).data()), kPqWhite[0]);
}

TEST_F(ColorCaps, TallVideoKeepsItsPrimariesWhereGStreamerMakesUpItsTag)
{
    const std::string caps = videoCaps("I420_10LE", 2, 2160, ",colorimetry=bt2020");
    Harness harness("clconvertscale backend=cpu", caps, "video/x-raw,format=RGBx,height=4");
    GstVideoInfo plain;
    gst_video_info_set_format(&plain, GST_VIDEO_FORMAT_I420, 3840, 2160);
    const bool madeUp = plain.colorimetry.primaries == GST_VIDEO_COLOR_PRIMARIES_BT2020;
    EXPECT_NEAR(Mapping(harness.process(flat({539, 434, 600}, caps)).get()).data()[0],
                madeUp ? 175 : 200, 1);
    EXPECT_EQ(videoInfo(harness.outputCaps()).colorimetry.primaries,
              GST_VIDEO_COLOR_PRIMARIES_BT709);
}

} // namespace
} // namespace clvideo::test
