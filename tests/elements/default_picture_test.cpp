// SPDX-License-Identifier: LGPL-2.1-or-later
// These tests check that thumbnails, transparent edges and interlaced video are right with no
// property set.
#include "support/fixture.h"
#include "support/tensors.h"

namespace clvideo::test {
namespace {

using Bytes = std::vector<uint8_t>;

// byteAt(x, y) counts the bytes of a row.
template <typename ByteAt>
Ref<GstBuffer> paint(int rowBytes, int rows, const ByteAt &byteAt)
{
    Ref<GstBuffer> buffer(gst_buffer_new_allocate(nullptr, size_t{1} * rowBytes * rows, nullptr));
    const Mapping bytes(buffer.get(), GST_MAP_WRITE);
    for (int at = 0; at < rowBytes * rows; at++)
        bytes.data()[at] = static_cast<uint8_t>(byteAt(at % rowBytes, at / rowBytes));
    return buffer;
}

Bytes bytesOf(const Ref<GstBuffer> &buffer)
{
    return Mapping(buffer.get()).bytes();
}

// Its top field is white, and its bottom field black.
Ref<GstBuffer> combed(guint flags)
{
    Ref<GstBuffer> buffer = paint(16, 16, [](int, int y) { return y % 2 == 0 ? 255 : 0; });
    GST_BUFFER_FLAG_SET(buffer.get(), flags);
    return buffer;
}

std::string greyCaps(const std::string &mode)
{
    return videoCaps("GRAY8", 16, 16, ",interlace-mode=" + mode);
}

constexpr guint kInterlaced = GST_VIDEO_BUFFER_FLAG_INTERLACED;
constexpr guint kTopFirst = GST_VIDEO_BUFFER_FLAG_TFF;
constexpr const char *kProgressive = "video/x-raw,interlace-mode=progressive";

using DefaultPicture = PathTest;

TEST_P(DefaultPicture, ThumbnailsDoNotAlias)
{
    for (const int width : {640, 200}) {
        Harness harness(on("clconvertscale"), videoCaps("GRAY8", 1920, 12),
                        videoCaps("GRAY8", width, 4));
        harness.set("add-borders", "false");
        const Bytes out = bytesOf(
            harness.process(paint(1920, 12, [](int x, int) { return x % 3 == 0 ? 255 : 0; })));
        for (int x = 1; x < width - 1; x++)
            ASSERT_NEAR(out[width + x], 85, 2) << "at " << x << " of " << width;
        expectFrames(harness, 1);
    }
}

TEST_P(DefaultPicture, AZoomAcrossHalfTheSizeCompilesNothing)
{
    Harness harness(on("clconvertscale crop=<0,0,24,24>"), videoCaps("GRAY8", 96, 96),
                    videoCaps("GRAY8", 16, 16));
    const auto stripes = [] {
        return paint(96, 96, [](int x, int) { return x % 3 == 0 ? 255 : 0; });
    };
    until([&] { return harness.process(stripes()) && harness.stats().settled(); });
    const int builds = driver().builds;
    harness.set("crop", "<0,0,48,48>");
    EXPECT_NEAR(bytesOf(harness.process(stripes()))[8], 85, 1);
    EXPECT_EQ(driver().builds, builds);
    EXPECT_EQ(harness.stats()[onDevice() ? "frames-cpu" : "frames-opencl"], 0U);
}

TEST_P(DefaultPicture, TransparentPixelsLendNoColour)
{
    Harness harness(on("clconvertscale"), videoCaps("RGBA", 16, 8), videoCaps("RGBA", 8, 4));
    const auto columns = [](int x, int) { return x / 4 % 2 == 0 ? 255 : 0; };
    EXPECT_EQ(bytesOf(harness.process(paint(64, 8, columns))),
              bytesOf(paint(32, 4, [](int x, int) { return x % 4 == 3 ? 128 : 255; })));
    // With no alpha at all, the colours are plain means.
    EXPECT_EQ(bytesOf(harness.process(
                  paint(64, 8, [&](int x, int y) { return x % 4 == 3 ? 0 : columns(x, y); }))),
              bytesOf(paint(32, 4, [](int x, int) { return x % 4 == 3 ? 0 : 128; })));
    expectFrames(harness, 2);
}

TEST_P(DefaultPicture, ProgressiveOutputShowsTheFirstField)
{
    const std::vector<std::array<std::string, 2>> elements = {
        {"clconvertscale", kProgressive},
        {"clconvertscale video-direction=90r", "video/x-raw"},
        {"clyuv2rgb", std::string(kProgressive) + ",format=RGB"},
        {"cltensor type=uint8", kTensorCaps}};
    for (const auto &[element, outCaps] : elements) {
        SCOPED_TRACE(element);
        Harness harness(on(element), greyCaps("interleaved"), outCaps);
        for (const guint order : {kTopFirst, 0U}) {
            const Ref<GstBuffer> out = harness.process(combed(kInterlaced | order));
            const Bytes bytes = bytesOf(out);
            EXPECT_EQ(bytes, Bytes(bytes.size(), order == kTopFirst ? 255 : 0));
            EXPECT_EQ(GST_BUFFER_FLAGS(out.get()) & (kInterlaced | kTopFirst), 0U);
        }
        EXPECT_EQ(harness.outputCaps().find("interleaved"), std::string::npos);
        expectFrames(harness, 2);
    }
}

TEST_P(DefaultPicture, AFieldKeepsItsTruePosition)
{
    Harness harness(on("clconvertscale"), greyCaps("interleaved"), kProgressive);
    for (const guint order : {kTopFirst, 0U}) {
        Ref<GstBuffer> ramp = paint(16, 16, [](int, int y) { return 10 * y; });
        GST_BUFFER_FLAG_SET(ramp.get(), order);
        const int first = order == kTopFirst ? 0 : 1;
        EXPECT_EQ(bytesOf(harness.process(std::move(ramp))), bytesOf(paint(16, 16, [&](int, int y) {
                      return 10 * std::clamp(y, first, 14 + first);
                  })));
    }
    expectFrames(harness, 2);
}

TEST_P(DefaultPicture, ProgressiveFramesOfMixedVideoKeepAllTheirRows)
{
    Harness harness(on("clconvertscale"), greyCaps("mixed"), kProgressive);
    EXPECT_EQ(bytesOf(harness.process(combed(0))), bytesOf(combed(0)));
    EXPECT_EQ(bytesOf(harness.process(combed(kInterlaced | kTopFirst))), Bytes(256, 255));
    expectFrames(harness, 2);
}

ON_EVERY_PATH(DefaultPicture);

using DefaultCaps = ElementTest;

TEST_F(DefaultCaps, InterlacedVideoStaysSoUnlessDownstreamNeedsProgressive)
{
    const std::string in = greyCaps("interleaved,field-order=top-field-first");
    for (const std::string element : {"clconvertscale", "clyuv2rgb"}) {
        for (const std::string modes :
             {"", ",interlace-mode={progressive,interleaved}",
              ",interlace-mode=interleaved; video/x-raw,format=GRAY8,interlace-mode=progressive"}) {
            Harness harness(element + " backend=cpu", in, "video/x-raw,format=RGB" + modes);
            EXPECT_EQ(bytesOf(harness.process(combed(0))).back(), 0) << element;
            EXPECT_EQ(videoInfo(harness.outputCaps()).interlace_mode,
                      GST_VIDEO_INTERLACE_MODE_INTERLEAVED)
                << element;
        }
        Harness harness(element + " backend=cpu", in, std::string(kProgressive) + ",format=RGB");
        EXPECT_EQ(bytesOf(harness.process(combed(0))).back(), 255) << element;
        EXPECT_EQ(harness.outputCaps().find("field-order"), std::string::npos) << element;
        EXPECT_EQ(videoInfo(harness.outputCaps()).fps_n, videoInfo(in).fps_n) << element;
    }
}

} // namespace
} // namespace clvideo::test
