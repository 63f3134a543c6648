// SPDX-License-Identifier: LGPL-2.1-or-later
// These tests check where clconvertscale puts the pixels, also while its properties change.
#include "support/fixture.h"

namespace clvideo::test {
namespace {

using Bytes = std::vector<uint8_t>;
using reference::Picture;
using reference::Rgb;

constexpr int kWidth = 64;
constexpr int kHeight = 48;

// A pixel's colour tells its place.
Rgb place(int x, int y)
{
    return {1.0 * x, 1.0 * y, 7};
}

Ref<GstBuffer> paint(int width, int height, const Picture &picture)
{
    Ref<GstBuffer> buffer(gst_buffer_new_allocate(nullptr, size_t{4} * width * height, nullptr));
    const Mapping bytes(buffer.get(), GST_MAP_WRITE);
    for (int at = 0; at < width * height; at++) {
        const Rgb rgb = picture(at % width, at / width);
        std::copy(rgb.begin(), rgb.end(), bytes.data() + ptrdiff_t{4} * at);
        bytes.data()[4 * at + 3] = 255;
    }
    return buffer;
}

// Returns an empty string if the output for `in` has this size and picture.
std::string errorOf(Harness &harness, Ref<GstBuffer> in, int width, int height,
                    const Picture &expected, int slack = 0)
{
    const Ref<GstBuffer> out = harness.process(std::move(in));
    const std::string caps = harness.outputCaps();
    const GstVideoInfo info = videoInfo(caps);
    if (info.width != width || info.height != height)
        return "the caps are " + caps;
    return reference::mismatch(Mapping(out.get()).image(caps), info.finfo->name, expected, slack);
}

Ref<GstBuffer> places()
{
    return paint(kWidth, kHeight, place);
}

Picture shifted(int left, int top, int zoom = 1)
{
    return [=](int x, int y) { return place(left + x / zoom, top + y / zoom); };
}

struct Direction {
    const char *name;
    bool transposed;
    Rgb (*pixel)(int x, int y);
};

constexpr int kRight = kWidth - 1;
constexpr int kBottom = kHeight - 1;
const std::array<Direction, 8> kDirections = {{
    {"horiz", false, [](int x, int y) { return place(kRight - x, y); }},
    {"identity", false, place},
    {"180", false, [](int x, int y) { return place(kRight - x, kBottom - y); }},
    {"vert", false, [](int x, int y) { return place(x, kBottom - y); }},
    {"90r", true, [](int x, int y) { return place(y, kBottom - x); }},
    {"90l", true, [](int x, int y) { return place(kRight - y, x); }},
    {"ul-lr", true, [](int x, int y) { return place(y, x); }},
    {"ur-ll", true, [](int x, int y) { return place(kRight - y, kBottom - x); }},
}};

std::string errorOf(Harness &harness, const Direction &direction)
{
    return errorOf(harness, places(), direction.transposed ? kHeight : kWidth,
                   direction.transposed ? kWidth : kHeight, direction.pixel);
}

const std::string kCaps = videoCaps("RGBx", kWidth, kHeight);

using ClConvertScale = PathTest;

TEST_P(ClConvertScale, EachDirectionAppliesToTheNextFrame)
{
    Harness harness(on("clconvertscale"), kCaps, "video/x-raw");
    for (const Direction &direction : kDirections) {
        harness.set("video-direction", direction.name);
        EXPECT_EQ(errorOf(harness, direction), "") << direction.name;
    }
    expectFrames(harness, kDirections.size() - 1);
}

TEST_P(ClConvertScale, PanAndZoomRenegotiateAndCompileNothing)
{
    int queries = 0;
    Harness harness(on("clconvertscale") + " method=nearest-neighbour crop=\"<0,0,16,12>\"", kCaps,
                    "video/x-raw,width=32,height=24", [&](GstQuery *) { queries++; });
    EXPECT_EQ(errorOf(harness, places(), 32, 24, shifted(0, 0, 2)), "");
    const std::array<int, 3> before{queries, driver().builds,
                                    static_cast<int>(gst_harness_events_received(harness.get()))};

    harness.set("crop", "<33,21,8,6>");
    EXPECT_EQ(errorOf(harness, places(), 32, 24, shifted(33, 21, 4)), "");
    harness.set("crop", "<5,3,32,24>");
    EXPECT_EQ(errorOf(harness, places(), 32, 24, shifted(5, 3)), "");
    harness.set("crop", "<61,1,100,6>");
    harness.set("background-color", "0xff102030");
    EXPECT_EQ(errorOf(harness, places(), 32, 24,
                      [](int x, int y) {
                          return x >= 10 && x < 22 ? shifted(61, 1, 4)(x - 10, y) : Rgb{16, 32, 48};
                      }),
              "");
    EXPECT_EQ(before,
              (std::array<int, 3>{queries, driver().builds,
                                  static_cast<int>(gst_harness_events_received(harness.get()))}));
    expectFrames(harness, 4);
}

TEST_P(ClConvertScale, CropMetaOfAnySizeComesBeforeTheCrop)
{
    Harness harness(on("clconvertscale") + " method=nearest-neighbour", kCaps, kCaps);
    const auto cropped = [] {
        Ref<GstBuffer> in = places();
        addCropMeta(in, {9, 5, 32, 24});
        return in;
    };
    EXPECT_EQ(errorOf(harness, cropped(), kWidth, kHeight, shifted(9, 5, 2)), "");
    harness.set("crop", "<2,1,16,12>");
    EXPECT_EQ(errorOf(harness, cropped(), kWidth, kHeight, shifted(11, 6, 4)), "");
    EXPECT_EQ(gst_buffer_get_video_crop_meta(harness.process(cropped()).get()), nullptr);
    expectFrames(harness, 3);
}

TEST_P(ClConvertScale, ACropThatMissesShowsOnlyTheBackground)
{
    const Picture background = [](int, int) { return Rgb{16, 32, 48}; };
    Harness harness(on("clconvertscale") + " crop=\"<64,0,8,8>\" background-color=0xff102030",
                    kCaps, "video/x-raw");
    for (int frame = 0; frame < 2; frame++)
        EXPECT_EQ(errorOf(harness, places(), kWidth, kHeight, background), "");
    EXPECT_TRUE(oneMessage(harness.warnings(), {"<64,0,8,8>", "64x48", "background"}));

    harness.set("crop", "<3,1,32,24>");
    EXPECT_EQ(errorOf(harness, places(), 32, 24, shifted(3, 1)), "");
    for (const char *crop : {"<3,48,32,24>", "<3,1,0,24>", "<-32,1,32,24>"}) {
        harness.set("crop", crop);
        gst_harness_push_upstream_event(harness.get(), gst_event_new_reconfigure());
        Ref<GstBuffer> in = places();
        gst_buffer_add_video_region_of_interest_meta(in.get(), "face", 0, 0, kWidth, kHeight);
        EXPECT_EQ(errorOf(harness, again(in), 32, 24, background), "") << crop;
        EXPECT_EQ(gst_buffer_get_video_region_of_interest_meta(harness.process(again(in)).get()),
                  nullptr);
        EXPECT_TRUE(oneMessage(harness.warnings(), {crop}));
    }
    expectFrames(harness, 9);

    harness.set("crop", "<0,0,0,0>");
    EXPECT_EQ(errorOf(harness, places(), kWidth, kHeight, place), "");
}

ON_EVERY_PATH(ClConvertScale);

class ScaleSettings : public ElementTest {
protected:
    const std::string element = "clconvertscale backend=cpu ";
};

TEST_F(ScaleSettings, ACropSetsTheSizeAndEndsPassthrough)
{
    for (const bool fixed : {false, true}) {
        Harness harness(element + "method=nearest-neighbour", kCaps, fixed ? kCaps : "video/x-raw");
        const Ref<GstBuffer> in = places();
        EXPECT_EQ(harness.process(again(in)), in);
        harness.set("crop", "<3,1,32,24>");
        const int zoom = fixed ? 2 : 1;
        EXPECT_EQ(errorOf(harness, places(), 32 * zoom, 24 * zoom, shifted(3, 1, zoom)), "");
        harness.set("crop", "<>");
        EXPECT_EQ(harness.process(again(in)), in);
    }
}

TEST_F(ScaleSettings, ACropOfAnotherShapeKeepsFixedCaps)
{
    Harness harness(element, kCaps, kCaps);
    harness.process(places());
    const std::string before = harness.outputCaps();
    harness.set("crop", "<0,0,10,48>");
    harness.process(places());
    EXPECT_EQ(harness.outputCaps(), before);
    EXPECT_EQ(harness.stats()["frames-cpu"], 1U);
}

TEST_F(ScaleSettings, ABadCropOrDirectionIsAWarning)
{
    Harness harness(element, kCaps, "video/x-raw");
    harness.set("crop", "<1,2,3,4>");
    harness.set("crop", "<1,2,3>");
    EXPECT_TRUE(oneMessage(harness.warnings(), {"four numbers"}));
    harness.set("video-direction", "custom");
    EXPECT_TRUE(oneMessage(harness.warnings(), {"custom"}));
    EXPECT_EQ(errorOf(harness, places(), 3, 4, shifted(1, 2)), "");
}

TEST_F(ScaleSettings, BordersAreCentredOrTurnedOff)
{
    Harness harness(element + "method=nearest-neighbour", kCaps,
                    videoCaps("RGBx", kWidth, kHeight + 3, ",pixel-aspect-ratio=1/1"));
    EXPECT_EQ(
        errorOf(harness, places(), kWidth, kHeight + 3,
                [](int x, int y) { return y >= 1 && y <= kHeight ? place(x, y - 1) : Rgb{}; }),
        "");
    harness.set("add-borders", "false");
    EXPECT_EQ(errorOf(
                  harness, places(), kWidth, kHeight + 3,
                  [](int x, int y) { return place(x, (2 * y + 1) * kHeight / (2 * kHeight + 6)); },
                  1),
              "");
}

TEST_F(ScaleSettings, MethodAndResamplerApplyToTheNextFrame)
{
    const std::string yuv = videoCaps("NV12", kWidth, kHeight);
    const Ref<GstBuffer> in = noise(yuv);
    for (const auto &[name, value, width] :
         {std::tuple{"method", "lanczos", 40}, {"chroma-resampler", "linear", kWidth}}) {
        const std::string out = videoCaps("BGRx", width, kHeight);
        const auto bytes = [&](Harness &each) {
            return Mapping(each.process(again(in)).get()).bytes();
        };
        Harness harness(element, yuv, out);
        const Bytes before = bytes(harness);
        harness.set(name, value);
        Harness fresh(element + name + "=" + value, yuv, out);
        EXPECT_TRUE(bytes(harness) == bytes(fresh)) << name;
        EXPECT_FALSE(bytes(harness) == before) << name;
    }
}

TEST_F(ScaleSettings, AutoWidensTheFilterOnlyBelowHalfTheSize)
{
    const std::string grey = videoCaps("GRAY8", 120, 8);
    const Ref<GstBuffer> in = noise(grey);
    const auto bytes = [&](const std::string &method, int width) {
        Harness harness(element + "add-borders=false method=" + method, grey,
                        videoCaps("GRAY8", width, 8));
        return Mapping(harness.process(again(in)).get()).bytes();
    };
    EXPECT_TRUE(bytes("auto", 60) == bytes("bilinear", 60));
    EXPECT_FALSE(bytes("auto", 60) == bytes("bilinear2", 60));
    EXPECT_TRUE(bytes("100", 40) == bytes("bilinear2", 40));
    EXPECT_FALSE(bytes("auto", 40) == bytes("bilinear", 40));
}

TEST_F(ScaleSettings, CropMetaPassesThroughIfDownstreamAsksForIt)
{
    Harness harness(element, kCaps, kCaps, [](GstQuery *query) {
        gst_query_add_allocation_meta(query, GST_VIDEO_CROP_META_API_TYPE, nullptr);
    });
    const Ref<GstBuffer> in = places();
    addCropMeta(in, {9, 5, 32, 24});
    EXPECT_EQ(harness.process(again(in)), in);
}

TEST_F(ScaleSettings, PaddedFramesDoNotStartToPassThrough)
{
    const std::string narrow = videoCaps("RGBx", 60, kHeight);
    Harness harness(element + "video-direction=vert", narrow, narrow);
    const Ref<GstBuffer> in = places();
    gst_buffer_add_video_meta(in.get(), GST_VIDEO_FRAME_FLAG_NONE, GST_VIDEO_FORMAT_RGBx, 60,
                              kHeight)
        ->stride[0] = 4 * kWidth;
    harness.process(again(in));
    harness.set("video-direction", "identity");
    EXPECT_EQ(gst_buffer_get_size(harness.process(again(in)).get()), 4U * 60 * kHeight);
}

TEST_F(ScaleSettings, TheFieldOrderFollowsOddCropsAndFlips)
{
    const std::string caps = kCaps + ",interlace-mode=interleaved,field-order=top-field-first";
    Harness harness(element, caps, "video/x-raw,format=BGRx");
    for (const auto &[crop, direction, top] : {std::tuple{"<>", "identity", true},
                                               {"<0,1,64,40>", "identity", false},
                                               {"<0,2,64,40>", "identity", true},
                                               {"<0,2,64,40>", "vert", false},
                                               {"<0,1,64,40>", "180", true}}) {
        harness.set("crop", crop);
        harness.set("video-direction", direction);
        Ref<GstBuffer> in = places();
        GST_BUFFER_FLAG_SET(in.get(), GST_VIDEO_BUFFER_FLAG_TFF);
        const Ref<GstBuffer> out = harness.process(std::move(in));
        const GstVideoInfo info = videoInfo(harness.outputCaps());
        EXPECT_EQ(GST_BUFFER_FLAG_IS_SET(out.get(), GST_VIDEO_BUFFER_FLAG_TFF), top) << crop;
        EXPECT_EQ(GST_VIDEO_INFO_FIELD_ORDER(&info), top ? GST_VIDEO_FIELD_ORDER_TOP_FIELD_FIRST
                                                         : GST_VIDEO_FIELD_ORDER_BOTTOM_FIELD_FIRST)
            << crop;
    }

    harness.set("video-direction", "90r");
    harness.process(places());
    EXPECT_EQ(videoInfo(harness.outputCaps()).interlace_mode, GST_VIDEO_INTERLACE_MODE_PROGRESSIVE);
    EXPECT_EQ(harness.outputCaps().find("field-order"), std::string::npos);
}

TEST_F(ScaleSettings, FieldsAreScaledApartIfTheBufferSaysSo)
{
    Harness harness(element, kCaps + ",interlace-mode=mixed", videoCaps("RGBx", 32, 24));
    const Picture stripes = [](int, int y) { return y % 2 ? Rgb{200, 0, 0} : Rgb{0, 0, 200}; };
    Ref<GstBuffer> in = paint(kWidth, kHeight, stripes);
    GST_BUFFER_FLAG_SET(in.get(), GST_VIDEO_BUFFER_FLAG_INTERLACED);
    EXPECT_EQ(errorOf(harness, std::move(in), 32, 24, stripes), "");
    EXPECT_EQ(errorOf(
                  harness, paint(kWidth, kHeight, stripes), 32, 24,
                  [](int, int) {
                      return Rgb{100, 0, 100};
                  },
                  1),
              "");
}

TEST_F(ScaleSettings, OnePixelGrowsToTheLimitAndBack)
{
    const Picture flat = [](int, int) { return Rgb{200, 100, 50}; };
    const std::string wide = videoCaps("RGBx", 16384, 2);
    Harness up(element + "method=lanczos", videoCaps("RGBx", 1, 1), wide);
    EXPECT_EQ(errorOf(up, paint(1, 1, flat), 16384, 2, flat), "");
    Harness down(element + "method=lanczos", wide, videoCaps("RGBx", 1, 1));
    EXPECT_EQ(errorOf(down, paint(16384, 2, flat), 1, 1, flat), "");
}

TEST_F(ScaleSettings, RgbHasLimitedRangeIfItsCapsSaySo)
{
    const std::string yuv = videoCaps("Y444", 4, 1, ",colorimetry=bt709");
    Harness harness(element, yuv, "video/x-raw,format=RGB,colorimetry=bt709");
    Ref<GstBuffer> in = noise(yuv);
    gst_buffer_memset(in.get(), 0, 90, 8);
    gst_buffer_memset(in.get(), 8, 200, 4);
    EXPECT_EQ(errorOf(
                  harness, std::move(in), 4, 1,
                  [](int, int) {
                      return Rgb{201, 64, 21};
                  },
                  1),
              "");
}

} // namespace
} // namespace clvideo::test
