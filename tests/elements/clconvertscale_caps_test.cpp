// SPDX-License-Identifier: LGPL-2.1-or-later
// These tests check which caps clconvertscale chooses, and when it passes buffers through.
#include "support/fixture.h"

namespace clvideo::test {
namespace {

const std::string kOurs = "clconvertscale backend=cpu";

class ScaleCaps : public ElementTest {
protected:
    static std::string outputFor(const std::string &element, const std::string &in,
                                 const std::string &out)
    {
        // A caps filter orders the formats as real pipelines do.
        const Harness harness(element + " name=it ! capsfilter caps=\"" + out + "\"", in, "ANY");
        return harness.outputCaps();
    }

    static std::array<int, 4> shapeIn(const std::string &caps)
    {
        const GstVideoInfo info = videoInfo(caps);
        return {info.width, info.height, info.par_n, info.par_d};
    }

    static std::string fieldIn(const std::string &caps, const char *field)
    {
        const Ref<GstCaps> parsed(gst_caps_from_string(caps.c_str()));
        const gchar *text =
            gst_structure_get_string(gst_caps_get_structure(parsed.get(), 0), field);
        return text ? text : "";
    }

    bool passes(Harness &harness, const std::string &caps)
    {
        const Ref<GstBuffer> in = noise(caps);
        return harness.process(again(in)) == in;
    }
};

TEST_F(ScaleCaps, HaveTheSizeThatVideoscaleChooses)
{
    if (!GST_CHECK_VERSION(1, 16, 0))
        GTEST_SKIP() << "this videoscale rounds down, and fails on ranges with a step";
    const std::string square = ",pixel-aspect-ratio=1/1";
    for (const std::string &in :
         {videoCaps("I420", 320, 240), videoCaps("I420", 854, 480, square),
          videoCaps("I420", 720, 576, ",pixel-aspect-ratio=16/15"),
          videoCaps("I420", 1920, 2560, square), videoCaps("I420", 641, 31)}) {
        for (const std::string size :
             {"", ",width=768,height=576", ",width=200,height=200", ",width=333", ",height=101",
              ",width=[1,2048],height=[1,2048]", ",width=1200,height=[1,2048]",
              ",width=[2,512,2],height=[2,512,2]", ",width=[900,1000],height=[10,20]"}) {
            for (const std::string aspect :
                 {"", ",pixel-aspect-ratio=1/1", ",pixel-aspect-ratio=[1/4,1/2]"}) {
                const std::string out = ("video/x-raw" + size).append(aspect);
                EXPECT_EQ(shapeIn(outputFor(kOurs, in, out)),
                          shapeIn(outputFor("videoscale", in, out)))
                    << in << " to " << out;
            }
        }
    }
}

TEST_F(ScaleCaps, KeepTheShapeUnderAnyFixedPixelAspect)
{
    EXPECT_EQ(shapeIn(outputFor(kOurs, videoCaps("I420", 320, 240),
                                "video/x-raw,pixel-aspect-ratio=2/1")),
              (std::array{160, 240, 2, 1}));
}

TEST_F(ScaleCaps, HaveTheFormatThatVideoconvertChooses)
{
    for (const char *format : {"I420", "YUY2", "Y444", "AYUV", "RGB", "BGRA", "RGB16", "GRAY8",
                               "GRAY16_LE", "I420_10LE", "v210", "ARGB64", "RGB8P", "YUV9"}) {
        for (const std::string choices :
             {"{NV12,I420,BGRx}", "{GRAY8,RGB8P}", "{RGB16,Y41B,NV21}", "{UYVY,Y42B,A420}",
              "{RGBA,BGRx,ARGB,BGR}", "{I422_10LE,Y444,GBR_10LE}", "{GRAY16_BE,YVU9}",
              "GRAY8; video/x-raw,format=RGBx"}) {
            const std::string in = videoCaps(format, 64, 48);
            const std::string out = "video/x-raw,format=" + choices;
            EXPECT_EQ(fieldIn(outputFor(kOurs, in, out), "format"),
                      fieldIn(outputFor("videoconvert", in, out), "format"))
                << format << " to " << choices;
        }
    }
}

TEST_F(ScaleCaps, FollowTheCropAndTheTurn)
{
    const std::string in = videoCaps("NV12", 720, 576, ",pixel-aspect-ratio=16/15");
    const auto shape = [&](const std::string &settings, const std::string &out) {
        return shapeIn(outputFor(kOurs + " " + settings, in, "video/x-raw" + out));
    };
    EXPECT_EQ(shape("video-direction=90r", ""), (std::array{576, 720, 15, 16}));
    EXPECT_EQ(shape("crop=\"<700,1,100,31>\"", ""), (std::array{20, 31, 16, 15}));
    EXPECT_EQ(
        shape("crop=\"<0,0,300,160>\" video-direction=90l", ",width=80,pixel-aspect-ratio=1/1"),
        (std::array{80, 160, 1, 1}));
}

TEST_F(ScaleCaps, NameTheColorimetryThatTheNewSizeWouldLose)
{
    struct Case {
        std::string in;
        std::string out;
        const char *colorimetry;
        const char *site;
    };
    const std::string hd = videoCaps("NV12", 1920, 1080);
    for (const Case &each : std::vector<Case>{
             {hd, "width=640,height=360", "bt709", "mpeg2"},
             {hd, "format=I420", "", ""},
             {hd, "format=I420,colorimetry={bt601,bt709}", "bt709", ""},
             {hd, "colorimetry=bt601", "bt601", ""},
             {videoCaps("NV12", 640, 480), "width=1280,height=960", "bt601", "jpeg"},
             {hd + ",colorimetry=1:4:0:0,chroma-site=jpeg", "format=YUY2", "1:4:0:0", "jpeg"},
             {hd + ",colorimetry=bt709", "format=RGB", "1:1:5:1", ""},
             {videoCaps("RGB", 1280, 720, ",colorimetry=sRGB"), "format=Y444", "2:3:7:1", ""}}) {
        const std::string out = outputFor(kOurs, each.in, "video/x-raw," + each.out);
        EXPECT_EQ(fieldIn(out, "colorimetry"), each.colorimetry) << out;
        EXPECT_EQ(fieldIn(out, "chroma-site"), each.site) << out;
    }
}

TEST_F(ScaleCaps, ThatChangeNoBytePassBuffersThrough)
{
    const std::string caps = videoCaps("NV12", 64, 48);
    for (const auto &[more, expected] : {std::pair{"", true},
                                         {",colorimetry=bt601", true},
                                         {",colorimetry=2:4:7:1,chroma-site=jpeg", true},
                                         {",colorimetry=bt709", false},
                                         {",chroma-site=mpeg2", false},
                                         {",pixel-aspect-ratio=2/1", false}}) {
        Harness harness(kOurs, caps, caps + more);
        EXPECT_EQ(passes(harness, caps), expected) << more;
    }
    Harness stretching(kOurs + " add-borders=false", caps, caps + ",pixel-aspect-ratio=2/1");
    EXPECT_TRUE(passes(stretching, caps));
}

TEST_F(ScaleCaps, OfForeignMemoryOnlyPassThrough)
{
    const std::string gl = "video/x-raw(memory:GLMemory),format=RGBA,width=64,height=48";
    Harness harness("clconvertscale backend=opencl", gl, "ANY");
    EXPECT_TRUE(passes(harness, gl));
    EXPECT_NE(harness.outputCaps().find("GLMemory"), std::string::npos);
    EXPECT_EQ(driver().platformQueries, 0);

    EXPECT_FALSE(links("clconvertscale", gl, "video/x-raw"));
    EXPECT_FALSE(links("clconvertscale", gl, "video/x-raw(memory:GLMemory),width=32"));
    harness.set("video-direction", "horiz");
    EXPECT_EQ(harness.push(noise(gl)), GST_FLOW_NOT_NEGOTIATED);
    EXPECT_TRUE(oneMessage({harness.warnings().at(1)}, {"GLMemory"}));
}

#if GST_CHECK_VERSION(1, 16, 0)
TEST_F(ScaleCaps, OfSingleFieldsAreConvertedAndScaled)
{
    const std::string fields = "video/x-raw(format:Interlaced),interlace-mode=alternate";
    const std::string in = fields + ",format=GRAY8,width=8,height=8";
    Harness harness(kOurs, in, fields + ",format=RGBx,width=4,height=4");
    Ref<GstBuffer> field = noise(32);
    gst_buffer_memset(field.get(), 0, 77, 32);
    GST_BUFFER_FLAG_SET(field.get(), GST_VIDEO_BUFFER_FLAG_TOP_FIELD);
    const Ref<GstBuffer> out = harness.process(std::move(field));
    EXPECT_EQ(reference::mismatch(rawImage(Mapping(out.get()).data(), 4, 2, 16), "RGBx",
                                  [](int, int) {
                                      return reference::Rgb{77, 77, 77};
                                  }),
              "");
    EXPECT_EQ(gst_buffer_get_size(out.get()), 32U);
    EXPECT_TRUE(GST_VIDEO_BUFFER_IS_TOP_FIELD(out.get()));

    EXPECT_FALSE(links("clconvertscale", in, "video/x-raw"));
    EXPECT_FALSE(links("clconvertscale video-direction=vert", in, "ANY"));
}
#endif

TEST_F(ScaleCaps, FollowEitherNeighbour)
{
    const std::string caps = videoCaps("I420", 64, 48);
    Harness harness(kOurs, caps, "video/x-raw");
    EXPECT_TRUE(passes(harness, caps));
    gst_harness_set_sink_caps_str(harness.get(), "video/x-raw,format=RGBx,width=32,height=24");
    EXPECT_EQ(gst_buffer_get_size(harness.process(noise(caps)).get()), 32U * 24 * 4);
    const std::string small = videoCaps("RGBx", 32, 24);
    harness.setInput(small);
    EXPECT_TRUE(passes(harness, small));
}

TEST_F(ScaleCaps, StayWhileTheFormatAndTheSizeDo)
{
    const std::string fixed = "video/x-raw,format=I420,width=854,height=480";
    for (const std::string &first : {videoCaps("I420", 640, 360), videoCaps("I420", 854, 480)}) {
        Harness harness(kOurs, first, fixed);
        harness.process(noise(first));
        const std::string before = harness.outputCaps();
        for (const std::string &next :
             {videoCaps("I420", 1280, 720), videoCaps("NV12", 640, 480, ",chroma-site=mpeg2"),
              videoCaps("I420", 854, 480, ",colorimetry=1:3:7:1"), videoCaps("BGRx", 320, 180)}) {
            harness.setInput(next);
            const Ref<GstBuffer> in = noise(next);
            const Ref<GstBuffer> out = harness.process(again(in));
            EXPECT_EQ(harness.outputCaps(), before) << next;

            // The matrix is converted, just as if downstream had asked for all of this.
            const Ref<GstCaps> asked(gst_caps_from_string(before.c_str()));
            gst_caps_set_simple(asked.get(), "colorimetry", G_TYPE_STRING, "bt601", "chroma-site",
                                G_TYPE_STRING, "jpeg", "pixel-aspect-ratio", GST_TYPE_FRACTION,
                                videoInfo(before).par_n, videoInfo(before).par_d, nullptr);
            Harness fresh(kOurs, next, Ref<gchar>(gst_caps_to_string(asked.get())).get());
            const Ref<GstBuffer> expected = fresh.process(again(in));
            EXPECT_EQ(reference::mismatch(Mapping(out.get()).image(before),
                                          Mapping(expected.get()).image(before)),
                      "")
                << next;
        }
    }
}

// Where the primaries are not converted, the old caps would be a wrong label.
TEST_F(ScaleCaps, FollowNewPrimariesUnlessThoseAreConverted)
{
    const std::string usual = videoCaps("I420", 64, 48, ",colorimetry=bt709");
    const std::string wide = videoCaps("I420", 64, 48, ",colorimetry=bt2020");
    for (const auto &[management, format, colorimetry] : {std::tuple{"none", "I420", "bt2020"},
                                                          {"auto", "I420_10LE", "bt2020"},
                                                          {"auto", "I420", "bt709"}}) {
        Harness harness(kOurs, usual,
                        std::string("video/x-raw,width=32,height=24,format=") + format);
        harness.set("color-management", management);
        harness.process(noise(usual));
        harness.setInput(wide);
        harness.process(noise(wide));
        EXPECT_EQ(fieldIn(harness.outputCaps(), "colorimetry"), colorimetry)
            << management << " " << format;
    }
}

// The range 3 is GStreamer 1.30's, for floats from 0 to 1.
TEST_F(ScaleCaps, WithTheRangeOfFloatsHaveFullRange)
{
    const std::string in = videoCaps("ARGB64", 8, 2);
    const Ref<GstBuffer> frame = noise(in);
    Harness floats(kOurs, in + ",colorimetry=3:1:7:1", "video/x-raw,format=RGBx");
    Harness full(kOurs, in + ",colorimetry=sRGB", "video/x-raw,format=RGBx");
    EXPECT_EQ(Mapping(floats.process(again(frame)).get()).bytes(),
              Mapping(full.process(again(frame)).get()).bytes());
    EXPECT_EQ(floats.outputCaps(), full.outputCaps());
}

TEST_F(ScaleCaps, WithAnUnknownRangeOrMatrixAreRefusedByName)
{
    for (const std::string colorimetry : {"4:3:5:1", "2:7:5:1"}) {
        const std::string in = videoCaps("I420", 8, 2, ",colorimetry=" + colorimetry);
        for (const std::string &element : {kOurs, std::string("clyuv2rgb backend=cpu")}) {
            Harness harness(element, in, "video/x-raw,format=RGBx");
            EXPECT_EQ(harness.push(noise(100)), GST_FLOW_NOT_NEGOTIATED);
            EXPECT_TRUE(oneMessage({harness.errors().at(0)}, {colorimetry, "does not know"}));
        }
    }
}

TEST_F(ScaleCaps, BeyondTheLimitsAreRefusedByName)
{
    Harness wide(kOurs, videoCaps("NV12", 16385, 2), "ANY");
    EXPECT_EQ(wide.push(noise(100)), GST_FLOW_NOT_NEGOTIATED);
    EXPECT_TRUE(oneMessage(wide.warnings(), {"16385", "16384x16384"}));

    Harness large(kOurs, videoCaps("NV12", 2, 2), videoCaps("ARGB64", 16384, 16384));
    EXPECT_EQ(large.push(noise(100)), GST_FLOW_NOT_NEGOTIATED);
    const std::vector<std::string> errors = large.errors();
    EXPECT_TRUE(oneMessage({errors.at(0)}, {"ARGB64", "2 GiB"}));
}

} // namespace
} // namespace clvideo::test
