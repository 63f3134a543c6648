// SPDX-License-Identifier: LGPL-2.1-or-later
// These tests cover cloverlay's boxes, captions and overlays. masks_test.cpp has its masks.
#include "image/transform.h"
#include "support/dmabuf.h"

#if CLVIDEO_ANALYTICS
#include <gst/analytics/analytics.h>
#endif

namespace clvideo::test {
namespace {

using Pixels = std::vector<uint32_t>;

constexpr int kWidth = 256;
constexpr int kHeight = 128;
constexpr uint32_t kGrey = 0xff404040;

Pixels pixelsOf(const Ref<GstBuffer> &frame)
{
    Pixels pixels(gst_buffer_get_size(frame.get()) / 4);
    gst_buffer_extract(frame.get(), 0, pixels.data(), 4 * pixels.size());
    return pixels;
}

Ref<GstBuffer> grey()
{
    const Pixels pixels(size_t{kWidth} * kHeight, kGrey);
    Ref<GstBuffer> frame(gst_buffer_new_allocate(nullptr, 4 * pixels.size(), nullptr));
    gst_buffer_fill(frame.get(), 0, pixels.data(), 4 * pixels.size());
    return frame;
}

Ref<GstBuffer> withRegion(Ref<GstBuffer> frame, const char *label, const Rect &box)
{
    gst_buffer_add_video_region_of_interest_meta(frame.get(), label, box.x, box.y, box.width,
                                                 box.height);
    return frame;
}

// Returns the rectangle around all pixels that are not grey.
Rect paintedIn(const Pixels &pixels)
{
    Rect painted;
    for (int index = 0; index < kWidth * kHeight; index++) {
        if (pixels[index] != kGrey)
            painted = around(painted, {index % kWidth, index / kWidth, 1, 1});
    }
    return painted;
}

class Overlays : public PathTest {
protected:
    std::shared_ptr<GstVideoOverlayComposition>
    noiseAt(const Rect &place, GstVideoOverlayFormatFlags flags, float opacity)
    {
        const Ref<GstBuffer> picture = noise(videoCaps("BGRA", place.width, place.height));
        if (flags & GST_VIDEO_OVERLAY_FORMAT_FLAG_PREMULTIPLIED_ALPHA) {
            const Mapping bytes(picture.get(), GST_MAP_WRITE);
            for (size_t at = 0; at < bytes.size(); at++)
                bytes.data()[at] = std::min(bytes.data()[at], bytes.data()[at | 3]);
        }
        gst_buffer_add_video_meta(picture.get(), GST_VIDEO_FRAME_FLAG_NONE,
                                  GST_VIDEO_OVERLAY_COMPOSITION_FORMAT_RGB, place.width,
                                  place.height);
        GstVideoOverlayRectangle *rectangle = gst_video_overlay_rectangle_new_raw(
            picture.get(), place.x, place.y, place.width, place.height, flags);
        gst_video_overlay_rectangle_set_global_alpha(rectangle, opacity);
        GstVideoOverlayComposition *composition = gst_video_overlay_composition_new(rectangle);
        gst_video_overlay_rectangle_unref(rectangle);
        return {composition, [](auto *own) { gst_video_overlay_composition_unref(own); }};
    }

    const std::string caps = videoCaps("BGRx", kWidth, kHeight);
};

ON_EVERY_PATH(Overlays);

TEST_P(Overlays, ABoxLiesJustInsideItsRegionAndItsLabelKeepsItsColour)
{
    Harness harness(on("cloverlay captions=false line-width=3"), caps, caps);
    const Rect box{11, 21, 40, 30};
    const Pixels pixels = pixelsOf(harness.process(withRegion(grey(), "car", box)));
    const uint32_t color = pixels[box.y * kWidth + box.x];
    EXPECT_EQ(paintedIn(pixels), box);
    EXPECT_EQ(std::count(pixels.begin(), pixels.end(), color), 40 * 30 - 34 * 24);

    const Pixels later = pixelsOf(harness.process(
        withRegion(withRegion(grey(), "person", box), "car", {200, 100, 500, 500})));
    EXPECT_EQ(later.back(), color);
    EXPECT_NE(later[box.y * kWidth + box.x], color);
    expectFrames(harness, 2);
}

TEST_P(Overlays, AFrameChangesInPlaceUnlessItIsShared)
{
    Harness harness(on("cloverlay"), caps, caps);
    Ref<GstBuffer> own = withRegion(pooledCopy(harness, grey()), "car", {10, 40, 50, 50});
    const GstMemory *memory = gst_buffer_peek_memory(own.get(), 0);
    const Ref<GstBuffer> drawn = harness.process(std::move(own));
    EXPECT_EQ(gst_buffer_peek_memory(drawn.get(), 0), memory);

    const Ref<GstBuffer> shared = withRegion(pooledCopy(harness, grey()), "car", {10, 40, 50, 50});
    for (Ref<GstBuffer> &each :
         std::array{again(shared), Ref<GstBuffer>(gst_buffer_copy(shared.get()))}) {
        const Ref<GstBuffer> copy = harness.process(std::move(each));
        EXPECT_TRUE(pixelsOf(copy) == pixelsOf(drawn));
        EXPECT_NE(gst_buffer_get_meta(copy.get(), GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE),
                  nullptr);
    }
    EXPECT_EQ(paintedIn(pixelsOf(shared)), Rect());
    expectFrames(harness, 3);
}

TEST_P(Overlays, WithNothingToDrawTheBufferPassesUnmapped)
{
    Harness harness(on("cloverlay boxes=false hide-labels=face"), caps, caps);
    const Ref<GstBuffer> in = withRegion(dmabufCopy(grey()), "car", {10, 40, 50, 50});
    const int syncsBefore = syncs().begun;
    EXPECT_EQ(harness.process(again(in)), in);
    EXPECT_EQ(syncs().begun, syncsBefore);
    EXPECT_EQ(harness.stats()["imports"] + harness.stats()["uploads"], 0U);
}

// GStreamer's own blending divides by 255 three times, and rounds down each time.
TEST_P(Overlays, AreBlendedAsGStreamerBlendsThemAndOnlyOnce)
{
    Harness harness(on("cloverlay"), caps, caps);
    for (const auto &[flags, opacity] :
         {std::pair{GST_VIDEO_OVERLAY_FORMAT_FLAG_NONE, 1.0F},
          {GST_VIDEO_OVERLAY_FORMAT_FLAG_GLOBAL_ALPHA, 0.6F},
          {GST_VIDEO_OVERLAY_FORMAT_FLAG_PREMULTIPLIED_ALPHA, 1.0F}}) {
        const auto composition =
            noiseAt({random.between(-30, 230), random.between(-10, 110), 45, 23}, flags, opacity);
        Ref<GstBuffer> in = noise(caps);
        // GStreamer takes the padding for an alpha.
        for (gsize at = 3; at < gst_buffer_get_size(in.get()); at += 4)
            gst_buffer_memset(in.get(), at, UINT8_MAX, 1);
        const Ref<GstBuffer> stock(gst_buffer_copy_deep(in.get()));
        gst_buffer_add_video_overlay_composition_meta(in.get(), composition.get());
        const Ref<GstBuffer> out = harness.process(std::move(in));
        EXPECT_EQ(gst_buffer_get_video_overlay_composition_meta(out.get()), nullptr);

        GstVideoInfo info = videoInfo(caps);
        GstVideoFrame frame;
        ASSERT_TRUE(gst_video_frame_map(&frame, &info, stock.get(), GST_MAP_READWRITE));
        gst_video_overlay_composition_blend(composition.get(), &frame);
        gst_video_frame_unmap(&frame);
        const Mapping ours(out.get());
        const Mapping theirs(stock.get());
        for (size_t at = 0; at < ours.size(); at += at % 4 == 2 ? 2 : 1)
            ASSERT_NEAR(ours.data()[at], theirs.data()[at], 3) << flags << " at " << at;
    }
    expectFrames(harness, 3);
}

TEST_P(Overlays, LieOverMasksAndUnderBoxes)
{
    Harness harness(on("cloverlay captions=false masks=0,0,60,60 mask-style=fill"), caps, caps);
    const auto composition = noiseAt({20, 20, 20, 20}, GST_VIDEO_OVERLAY_FORMAT_FLAG_NONE, 1);
    Ref<GstBuffer> in = withRegion(grey(), "car", {30, 30, 50, 50});
    gst_buffer_add_video_overlay_composition_meta(in.get(), composition.get());
    const Pixels pixels = pixelsOf(harness.process(std::move(in)));
    const auto row = pixels.begin() + ptrdiff_t{30} * kWidth;
    EXPECT_EQ(std::count(row, row + 20, 0xff000000), 20);
    EXPECT_LT(std::count(row + 20, row + 30, 0xff000000), 5);
    EXPECT_EQ(std::count(row + 30, row + 80, row[79]), 50);
    expectFrames(harness, 1);
}

// The self-check draws each kind of shape over another.
TEST_P(Overlays, AreDrawnOnFramesWithAlpha)
{
    for (const char *format : {"BGRA", "A420"}) {
        const std::string own = videoCaps(format, kWidth, kHeight);
        const Ref<GstBuffer> in = withRegion(noise(own), "car", {10, 40, 50, 50});
        const std::string element = "cloverlay masks=0,0,40,40";
        Harness harness(on(element), own, own);
        EXPECT_TRUE(pixelsOf(harness.process(again(in))) ==
                    pixelsOf(Harness(element + " backend=cpu", own, own).process(again(in))));
        expectFrames(harness, 1);
    }
}

class OverlaySettings : public ElementTest {
protected:
    const std::string element = "cloverlay backend=cpu ";
    const std::string caps = videoCaps("BGRx", kWidth, kHeight);
};

TEST_F(OverlaySettings, UpstreamIsInvitedToAttachOverlays)
{
    const std::string withMeta = std::string(caps).insert(
        std::strlen("video/x-raw"), "(" GST_CAPS_FEATURE_META_GST_VIDEO_OVERLAY_COMPOSITION ")");
    Harness harness(element, withMeta, "video/x-raw");
    const Ref<GstQuery> query(gst_query_new_allocation(
        Ref<GstCaps>(gst_caps_from_string(withMeta.c_str())).get(), FALSE));
    ASSERT_TRUE(gst_pad_peer_query(harness.get()->srcpad, query.get()));
    EXPECT_TRUE(gst_query_find_allocation_meta(
        query.get(), GST_VIDEO_OVERLAY_COMPOSITION_META_API_TYPE, nullptr));
    harness.process(grey());
    EXPECT_EQ(harness.outputCaps().find("meta:"), std::string::npos);
}

#if CLVIDEO_CAPTIONS
TEST_F(OverlaySettings, ACaptionIsPlainTextThatStaysInTheFrame)
{
    Harness harness(element + "line-width=0", caps, caps);
    const auto plateOf = [&](const char *label, const Rect &box) {
        return paintedIn(pixelsOf(harness.process(withRegion(grey(), label, box))));
    };
    const Rect box{20, 60, 30, 30};
    const Rect plain = plateOf("car", box);
    EXPECT_EQ(std::pair(plain.x, plain.y + plain.height), std::pair(box.x, box.y));
    EXPECT_GT(plateOf("<i>car</i>", box).width, 2 * plain.width);
    EXPECT_EQ(plateOf("two\nlines \xff", box).height, plain.height);
    EXPECT_EQ(plateOf("car", {250, 0, 6, 30}),
              (Rect{kWidth - plain.width, 0, plain.width, plain.height}));

    const Pixels pixels = pixelsOf(harness.process(withRegion(grey(), "car", box)));
    EXPECT_GT(std::count_if(pixels.begin(), pixels.end(),
                            [](uint32_t pixel) { return (pixel & 0xffe0e0e0) == 0xff000000; }),
              10);

    Ref<GstBuffer> scored = withRegion(grey(), "car", box);
    gst_video_region_of_interest_meta_add_param(
        reinterpret_cast<GstVideoRegionOfInterestMeta *>(
            gst_buffer_get_meta(scored.get(), GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE)),
        gst_structure_new("detection", "confidence", G_TYPE_DOUBLE, 0.87, nullptr));
    EXPECT_EQ(paintedIn(pixelsOf(harness.process(std::move(scored)))).width,
              plain.width + plateOf("0.87", box).width);

    harness.set("font-desc", "Sans 20");
    const Rect large = plateOf("car", box);
    EXPECT_GT(large.height, plain.height * 3 / 2);
    harness.set("font-desc", "Sans 5000");
    EXPECT_EQ(plateOf("car", box), large);
    EXPECT_TRUE(oneMessage(harness.warnings(), {"font-desc", "256"}));
}
#endif

#if CLVIDEO_ANALYTICS
TEST_F(OverlaySettings, DetectionsComeBeforeRegionsAndATrackKeepsItsColour)
{
    Harness harness(element + "captions=false", caps, caps);
    const Rect box{100, 50, 20, 30};
    const auto colorOf = [&](const char *label, guint64 track) {
        Ref<GstBuffer> in = withRegion(grey(), "other", {0, 0, 9, 9});
        GstAnalyticsRelationMeta *meta = gst_buffer_add_analytics_relation_meta(in.get());
        GstAnalyticsMtd object;
        GstAnalyticsMtd tracking;
        gst_analytics_relation_meta_add_od_mtd(meta, g_quark_from_string(label), box.x, box.y,
                                               box.width, box.height, 0.5F, &object);
        gst_analytics_relation_meta_add_tracking_mtd(meta, track, 0, &tracking);
        gst_analytics_relation_meta_set_relation(meta, GST_ANALYTICS_REL_TYPE_RELATE_TO, object.id,
                                                 tracking.id);
        const Pixels pixels = pixelsOf(harness.process(std::move(in)));
        EXPECT_EQ(paintedIn(pixels), box);
        return pixels[box.y * kWidth + box.x];
    };
    EXPECT_EQ(colorOf("car", 1), colorOf("truck", 1));
    EXPECT_NE(colorOf("car", 1), colorOf("car", 2));

    // A label hides both kinds.
    harness.set("boxes", "false");
    harness.set("mask-style", "fill");
    harness.set("hide-labels", "car");
    EXPECT_EQ(colorOf("car", 1), 0xff000000);
}
#endif

class OverlayOnDmabuf : public WayTest {};

TEST_P(OverlayOnDmabuf, MovesOnlyTheAreaThatChanges)
{
    const std::string caps = videoCaps("NV12", 640, 480);
    const std::string element = "cloverlay masks=100,100,32,32";
    Harness harness(element + backend(), withDmabufFeature(caps), "ANY");
    for (int frame = 0; frame < 2; frame++) {
        const Ref<GstBuffer> plain = noise(caps);
        Ref<GstBuffer> in = dmabufCopy(plain);
        const GstMemory *memory = gst_buffer_peek_memory(in.get(), 0);
        driver().bytesToHost = driver().bytesToDevice = 0;
        const Ref<GstBuffer> out = harness.process(std::move(in));
        EXPECT_EQ(gst_buffer_peek_memory(out.get(), 0), memory);
        EXPECT_TRUE(
            Mapping(out.get()).bytes() ==
            Mapping(Harness(element + " backend=cpu", caps, caps).process(again(plain)).get())
                .bytes());
    }
    // The first frame has had the self-check beside it.
    EXPECT_LT(driver().bytesToHost + driver().bytesToDevice, videoInfo(caps).size / 20);
    EXPECT_EQ(harness.stats()[GetParam().onDevice() ? "frames-opencl" : "frames-cpu"], 2U);
    EXPECT_EQ(harness.stats().text("import-route"), GetParam().route);
}

INSTANTIATE_TEST_SUITE_P(By, OverlayOnDmabuf,
                         testing::Values(kOnCpu, kByHostPointer, kByExternalMemory, kByArmImport,
                                         Way{"Copy", "c66x", "copy"},
                                         Way{"Upload", "discrete-gpu", "upload"}),
                         testing::PrintToStringParamName());

} // namespace
} // namespace clvideo::test
