// SPDX-License-Identifier: LGPL-2.1-or-later
// These tests take every format of the running GStreamer through clconvertscale, and put it among
// stock elements.
#include "support/fixture.h"

#include <cmath>

namespace clvideo::test {
namespace {

using Bytes = std::vector<uint8_t>;

// Neither side is a whole number of the larger tiles, or of v210's groups.
constexpr int kWidth = 176;
constexpr int kHeight = 140;

std::vector<const GstVideoFormatInfo *> everyFormat()
{
    std::vector<const GstVideoFormatInfo *> formats;
    auto *all = static_cast<GEnumClass *>(g_type_class_ref(GST_TYPE_VIDEO_FORMAT));
    for (int id = GST_VIDEO_FORMAT_ENCODED + 1; id <= all->maximum; id++) {
        const GstVideoFormatInfo *format =
            gst_video_format_get_info(static_cast<GstVideoFormat>(id));
        if (format->unpack_func)
            formats.push_back(format);
    }
    g_type_class_unref(all);
    return formats;
}

// Stock grey has limited range unless its caps say otherwise.
std::string capsOf(const GstVideoFormatInfo &format, int width = kWidth, int height = kHeight)
{
    return videoCaps(format.name, width, height,
                     GST_VIDEO_FORMAT_INFO_IS_GRAY(&format) ? ",colorimetry=1:4:0:0" : "");
}

Ref<GstBuffer> convert(const std::string &element, const Ref<GstBuffer> &in,
                       const std::string &inCaps, const std::string &outCaps)
{
    return Harness(element, inCaps, outCaps).process(again(in));
}

class ScaleFormats : public ElementTest {
protected:
    // The picture is smooth, so that it does not matter how chroma is resampled.
    ScaleFormats()
    {
        const Mapping bytes(picture.get(), GST_MAP_WRITE);
        uint8_t *pixel = bytes.data();
        for (int y = 0; y < kHeight; y++) {
            for (int x = 0; x < kWidth; x++) {
                for (const int value : {255, 60 + x, 60 + y, 200 - (x + y) / 2})
                    *pixel++ = static_cast<uint8_t>(value);
            }
        }
    }

    static int largestDifference(const Ref<GstBuffer> &first, const Ref<GstBuffer> &second)
    {
        const Bytes a = Mapping(first.get()).bytes();
        const Bytes b = Mapping(second.get()).bytes();
        int largest = 0;
        for (size_t at = 0; at < a.size(); at++)
            largest = std::max(largest, std::abs(a[at] - b.at(at)));
        return largest;
    }

    // A palette has steps of 51 codes, and 5 bits have steps of 8.2. For the other formats, the
    // picture's colours change by up to 1.5 codes from pixel to pixel. So chroma that is repeated
    // and chroma that is interpolated differ by 3 codes if it is halved, and by 6 if it is
    // quartered. The rest is 1 for our rounding, and 2 for videoconvert's matrix of 8 bits.
    static int toleranceOf(const GstVideoFormatInfo &format)
    {
        return GST_VIDEO_FORMAT_INFO_HAS_PALETTE(&format)   ? 51
               : format.depth[0] < 8 || format.w_sub[1] > 1 ? 9
                                                            : 6;
    }

    const std::string argb = videoCaps("ARGB", kWidth, kHeight);
    const Ref<GstBuffer> picture = noise(argb);
    const std::string ours = "clconvertscale backend=cpu";
    const std::string stock = "videoconvert dither=none";
};

TEST_F(ScaleFormats, AreAllReadAsVideoconvertReadsThem)
{
    for (const GstVideoFormatInfo *format : everyFormat()) {
        const std::string caps = capsOf(*format);
        const Ref<GstBuffer> in = convert(stock, picture, argb, caps);
        // GStreamer 1.14 corrupts every second row when it upsamples deep 4:2:0.
        const bool upsamples = GST_CHECK_VERSION(1, 16, 0) || format->depth[0] <= 8;
        const std::string reader = upsamples ? stock : stock + " chroma-mode=none";
        const Ref<GstBuffer> expected(gst_buffer_copy_deep(convert(reader, in, caps, argb).get()));
        // The picture is opaque, but videoconvert misreads padding and alpha of two bits.
        for (int pixel = 0; pixel < kWidth * kHeight; pixel++)
            gst_buffer_memset(expected.get(), gsize{4} * pixel, 255, 1);
        EXPECT_LE(largestDifference(convert(ours, in, caps, argb), expected), toleranceOf(*format))
            << format->name;
        if (!GST_VIDEO_FORMAT_INFO_IS_RGB(format)) {
            EXPECT_LE(largestDifference(convert("clyuv2rgb backend=cpu", in, caps, argb), expected),
                      toleranceOf(*format))
                << format->name;
        }
    }
}

TEST_F(ScaleFormats, AreAllWrittenAsVideoconvertWritesThem)
{
    for (const GstVideoFormatInfo *format : everyFormat()) {
        const std::string caps = capsOf(*format);
        const auto through = [&](const std::string &element) {
            return convert(stock, convert(element, picture, argb, caps), caps, argb);
        };
        EXPECT_LE(largestDifference(through(ours), through(stock)), toleranceOf(*format))
            << format->name;
    }
}

TEST_F(ScaleFormats, AreAllCroppedTurnedAndScaledAtOddSizes)
{
    const std::string settings = " crop=\"<7,5,101,99>\" video-direction=90r";
    const std::string small = videoCaps("ARGB", 67, 69);
    for (const GstVideoFormatInfo *format : everyFormat()) {
        const std::string caps = capsOf(*format);
        const Ref<GstBuffer> in = convert(stock, picture, argb, caps);
        const std::string out = capsOf(*format, 67, 69);
        const Ref<GstBuffer> result =
            convert(ours, convert(ours + settings, in, caps, out), out, small);
        const Ref<GstBuffer> expected =
            convert(ours + settings, convert(ours, in, caps, argb), argb, small);
        // A second trip through the format adds up to 3 for its chroma, and 1 for rounding.
        // GStreamer's own functions lose some bits of UYVP's last pixel at an odd width.
        const int more = format->format == GST_VIDEO_FORMAT_UYVP ? 10 : 4;
        EXPECT_LE(largestDifference(result, expected), toleranceOf(*format) + more) << format->name;
    }
}

TEST_F(ScaleFormats, WithoutKernelsSayWhyTheyStayOnTheCpu)
{
    const std::string yuv9 = videoCaps("YUV9", kWidth, kHeight);
    for (const auto &[in, out] : {std::pair{yuv9, argb}, {argb, yuv9}}) {
        Harness lenient("clconvertscale backend=offload", in, out);
        lenient.process(noise(in));
        EXPECT_EQ(lenient.stats().text("backend"), "cpu");
        EXPECT_TRUE(oneMessage({lenient.stats().text("reason")}, {"YUV9"}));

        Harness strict("clconvertscale backend=opencl", in, out);
        EXPECT_EQ(strict.push(noise(in)), GST_FLOW_ERROR);
        EXPECT_TRUE(oneMessage(strict.errors(), {"YUV9"}));
    }
}

TEST_F(ScaleFormats, WithAStrideOfTooFewTilesAreDropped)
{
    const std::string caps = videoCaps("NV12_64Z32", kWidth, kHeight);
    Harness harness(ours, caps, argb);
    Ref<GstBuffer> in = noise(caps);
    gst_buffer_add_video_meta(in.get(), GST_VIDEO_FRAME_FLAG_NONE, GST_VIDEO_FORMAT_NV12_64Z32,
                              kWidth, kHeight)
        ->stride[0] = GST_VIDEO_TILE_MAKE_STRIDE(2, 5);
    EXPECT_EQ(harness.push(std::move(in)), GST_FLOW_OK);
    EXPECT_TRUE(oneMessage(harness.warnings(), {"stride"}));
}

#if GST_CHECK_VERSION(1, 26, 0)
TEST_F(ScaleFormats, InTilesHaveDrmNamesAndPitches)
{
    const std::string plain = videoCaps("NV12_16L32S", kWidth, kHeight);
    const Ref<GstBuffer> tiles = convert(stock, picture, argb, plain);
    const Ref<GstBuffer> in(gst_buffer_copy(tiles.get()));
    GstVideoInfo info = videoInfo(plain);
    info.stride[0] = info.stride[1] = kWidth;
    gst_buffer_add_video_meta_full(in.get(), GST_VIDEO_FRAME_FLAG_NONE, GST_VIDEO_FORMAT_DMA_DRM,
                                   kWidth, kHeight, 2, info.offset, info.stride);
    const std::string drm = "video/x-raw(memory:DMABuf),format=DMA_DRM,width=176,height=140,"
                            "framerate=30/1,drm-format=NV12:0x0b00000000000001";
    EXPECT_EQ(largestDifference(convert(ours, in, drm, argb), convert(ours, tiles, plain, argb)),
              0);
}
#endif

class ScaleNeighbours : public ElementTest {
protected:
    static bool has(const char *name)
    {
        return Ref<GstObject>(GST_OBJECT(gst_element_factory_find(name))) != nullptr;
    }

    static void expectOrange(const Bytes &rgb, size_t size)
    {
        ASSERT_EQ(rgb.size(), size);
        for (size_t channel = 0; channel < 3; channel++)
            EXPECT_NEAR(rgb[channel], (std::array{200, 100, 50}[channel]), 4);
    }

    const std::string source =
        "videotestsrc num-buffers=3 pattern=solid-color "
        "foreground-color=0xffc86432 ! video/x-raw,format=YUY2,width=128,height=96";
    const std::string ours = " ! clconvertscale backend=cpu ";
    const std::string toRgb = ours + "! video/x-raw,format=RGB ! fakesink name=sink";
};

TEST_F(ScaleNeighbours, AnEncoderDecodebinAndPlaybin)
{
    if (!has("vp8enc") || !has("webmmux"))
        GTEST_SKIP() << "this GStreamer has no VP8 encoder";
    const Folder folder;
    const std::string file = std::string(folder.path()) + "/clip.webm";
    ASSERT_EQ(
        Pipeline(source + ours +
                 "! video/x-raw,width=64,height=48 ! vp8enc ! webmmux ! filesink location=" + file)
            .play(),
        "");
    expectOrange(
        Pipeline("filesrc location=" + file + " ! decodebin" + toRgb).playForLastBuffer("sink"),
        size_t{64} * 48 * 3);

    const Pipeline player("playbin uri=file://" + file +
                          " video-filter=\"clconvertscale backend=cpu video-direction=90r\""
                          " video-sink=\"capsfilter caps=video/x-raw,format=RGB,width=48,height=64 "
                          "! fakesink name=sink\"");
    expectOrange(player.playForLastBuffer("sink"), size_t{48} * 64 * 3);
}

TEST_F(ScaleNeighbours, ARecordingOutlastsANewInputSize)
{
    if (!has("vp8enc") || !has("webmmux"))
        GTEST_SKIP() << "this GStreamer has no VP8 encoder";
    Harness harness("clconvertscale backend=cpu name=it ! video/x-raw,width=854,height=480 ! "
                    "vp8enc deadline=1 lag-in-frames=0 ! webmmux streamable=true",
                    "", "ANY");
    GstClockTime time = 0;
    for (const int height : {360, 360, 720, 720}) {
        const std::string caps = videoCaps("I420", height * 16 / 9, height);
        if (time % (2 * GST_SECOND) == 0)
            harness.setInput(caps);
        Ref<GstBuffer> frame = noise(caps);
        gst_buffer_memset(frame.get(), 0, 100, gst_buffer_get_size(frame.get()));
        GST_BUFFER_PTS(frame.get()) = std::exchange(time, time + GST_SECOND);
        EXPECT_EQ(harness.push(std::move(frame)), GST_FLOW_OK) << height;
    }
    EXPECT_EQ(harness.errors(), std::vector<std::string>());
}

TEST_F(ScaleNeighbours, ACompositor)
{
    if (!has("compositor"))
        GTEST_SKIP() << "this GStreamer has no compositor";
    // GStreamer 1.22's compositor leaks any allocator that it is offered.
    const Pipeline pipeline(source + ours + "crop=\"<0,0,40,20>\" video-direction=90l" +
                            " ! compositor ! identity drop-allocation=true" + toRgb);
    expectOrange(pipeline.playForLastBuffer("sink"), size_t{20} * 40 * 3);
}

TEST_F(ScaleNeighbours, VideocropCopiesNothing)
{
    if (!has("videocrop"))
        GTEST_SKIP() << "this GStreamer has no videocrop";
    const std::string bars =
        "videotestsrc num-buffers=1 pattern=smpte75 ! " + videoCaps("NV12", 128, 96);
    const std::string out = " ! video/x-raw,format=RGB,width=40,height=30 ! fakesink name=sink";
    const Pipeline pipeline(bars + " ! videocrop left=33 top=7 right=15 bottom=29" + ours +
                            "name=it" + out);
    gsize size = 0;
    pipeline.watch("it", [&](GstBuffer *buffer) { size = gst_buffer_get_size(buffer); });
    EXPECT_EQ(pipeline.playForLastBuffer("sink"),
              Pipeline(bars + ours + "crop=\"<33,7,80,60>\"" + out).playForLastBuffer("sink"));
    EXPECT_EQ(size, 128U * 96 * 3 / 2);
}

} // namespace
} // namespace clvideo::test
