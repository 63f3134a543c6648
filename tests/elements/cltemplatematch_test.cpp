// SPDX-License-Identifier: LGPL-2.1-or-later
#include "support/fixture.h"
#include "support/matches.h"

#include <thread>

#if CLVIDEO_ANALYTICS
#include <gst/analytics/analytics.h>
#endif

namespace clvideo::test {
namespace {

using reference::Matches;

class TemplateMatch : public PathTest {
protected:
    Harness &start(const std::string &properties, const std::string &format, int width, int height)
    {
        caps = videoCaps(format, width, height);
        info = reference::formatInfo(format);
        frame = noise(caps);
        return harness_.emplace(on("cltemplatematch " + properties), caps, caps);
    }

    std::shared_ptr<match::Template> cut(Rect area) const
    {
        return reference::cutOut(Mapping(frame.get()).image(caps), info.name, {}, area);
    }

    // Adds a part of the frame as a template, as an application does with crop meta.
    bool addCrop(GstElement *element, const std::string &name, Rect area) const
    {
        const GstVideoInfo whole = videoInfo(caps);
        const Ref<GstBuffer> part(gst_buffer_copy(frame.get()));
        gst_buffer_add_video_meta(part.get(), GST_VIDEO_FRAME_FLAG_NONE, info.format, whole.width,
                                  whole.height);
        addCropMeta(part, area);
        return addTemplate(element, name, part.get(),
                           videoCaps(info.name, area.width, area.height));
    }

    void paste(const match::Template &picture, int left, int top) const
    {
        const Mapping mapping(frame.get(), GST_MAP_WRITE);
        const HostImage image = mapping.image(caps);
        for (int at = 0; at < picture.width * picture.height; at++) {
            for (int channel = 0; picture.shows(at) && channel < channels(); channel++) {
                reference::setSample(image, info, channel, left + at % picture.width,
                                     top + at / picture.width, picture.rgba[4 * at + channel]);
            }
        }
    }

    static match::Template plain(int width, int height, uint8_t value)
    {
        match::Template picture{"", width, height, {}, {}, {}};
        for (int at = 0; at < width * height; at++)
            picture.rgba.insert(picture.rgba.end(), {value, value, value, 255});
        return picture;
    }

    int channels() const { return GST_VIDEO_FORMAT_INFO_IS_RGB(&info) ? 3 : 1; }

    std::string caps;
    GstVideoFormatInfo info{};
    Ref<GstBuffer> frame;

private:
    std::optional<Harness> harness_;
};

ON_EVERY_PATH(TemplateMatch);

TEST_P(TemplateMatch, OneMessageListsEveryHitWithTheFramesTime)
{
    Harness &harness = start("method=mismatch threshold=10 max-matches=0", "BGR", 640, 480);
    const auto a = cut({0, 0, 24, 16});
    paste(*a, 400, 300);
    paste(*a, 616, 464);
    EXPECT_TRUE(addTemplate(harness.element(), "A", *a));
    EXPECT_TRUE(addTemplate(harness.element(), "B", *cut({90, 70, 9, 31})));
    EXPECT_TRUE(addTemplate(harness.element(), "C", plain(12, 12, 9)));

    GstSegment segment;
    gst_segment_init(&segment, GST_FORMAT_TIME);
    segment.start = 1000;
    segment.time = 50;
    gst_harness_push_event(harness.get(), gst_event_new_segment(&segment));
    GST_BUFFER_PTS(frame.get()) = 5000;
    const Ref<GstBuffer> out = harness.process(again(frame));

    const Report report = takeReport(harness);
    EXPECT_EQ(report.matches(), (Matches{{0, 0, 0}, {0, 400, 300}, {0, 616, 464}, {1, 90, 70}}));
    EXPECT_EQ((std::array{report.time("timestamp"), report.time("running-time"),
                          report.time("stream-time")}),
              (std::array<guint64, 3>{5000, 4000, 4050}));
    EXPECT_FALSE(report.truncated());
    EXPECT_EQ((std::array{report.number("x"), report.number("width"), report.number("height")}),
              (std::array{0, 24, 16}));
    EXPECT_EQ(report.entries().back().name(), "B");
    EXPECT_EQ(GST_BUFFER_PTS(out.get()), 5000U);

    std::multiset<std::string> regions;
    gpointer state = nullptr;
    while (GstMeta *meta = gst_buffer_iterate_meta_filtered(
               out.get(), &state, GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE)) {
        const auto *region = reinterpret_cast<GstVideoRegionOfInterestMeta *>(meta);
        regions.insert(g_quark_to_string(region->roi_type) + std::to_string(region->x + region->w));
    }
    EXPECT_EQ(regions, (std::multiset<std::string>{"A24", "A424", "A640", "B99"}));
#if CLVIDEO_ANALYTICS
    GstAnalyticsRelationMeta *analytics = gst_buffer_get_analytics_relation_meta(out.get());
    ASSERT_EQ(gst_analytics_relation_get_length(analytics), 4U);
    GstAnalyticsODMtd last;
    ASSERT_TRUE(gst_analytics_relation_meta_get_od_mtd(analytics, 3, &last));
    EXPECT_STREQ(g_quark_to_string(gst_analytics_od_mtd_get_obj_type(&last)), "B");
#endif
    expectFrames(harness, 1);
}

TEST_P(TemplateMatch, HitsPastMaxMatchesAreTruncatedUnlessOnlyTheBestAreWanted)
{
    Harness &harness = start("method=ccoeff-normed angle-range=0", "GRAY8", 120, 32);
    const auto part = cut({4, 4, 20, 20});
    for (const int x : {44, 84})
        paste(*part, x, 4);
    addTemplate(harness.element(), "part", *part);
    const auto expectHits = [&](guint most, size_t hits, bool truncated) {
        g_object_set(harness.element(), "max-matches", most, nullptr);
        harness.process(again(frame));
        const Report report = takeReport(harness);
        EXPECT_EQ(report.matches().size(), hits) << most;
        EXPECT_EQ(report.truncated(), truncated) << most;
    };
    for (const char *scope : {"template", "all"}) {
        SCOPED_TRACE(scope);
        harness.set("overlap-scope", scope);
        harness.set("thresholds", "<>");
        expectHits(2, 2, false);
        harness.set("thresholds", "<0.9>");
        expectHits(1, 1, false);
        expectHits(2, 2, true);
        expectHits(3, 3, false);
    }
    expectFrames(harness, 8);

    // This method always has a threshold.
    harness.set("thresholds", "<>");
    harness.set("method", "pose");
    expectHits(2, 2, true);
    expectHits(3, 3, false);
}

TEST_P(TemplateMatch, HitsThatTheAnalyticsMetaCannotTakeAreOneWarning)
{
    Harness &harness = start("method=sqdiff max-overlap=1 max-matches=1024", "GRAY8", 64, 32);
    addTemplate(harness.element(), "dot", plain(2, 2, 0));
    EXPECT_EQ(search(harness, frame).size(), 1024U);
    EXPECT_TRUE(harness.warnings().empty());
    harness.set("max-matches", "1025");
    for (int round = 0; round < 2; round++)
        EXPECT_EQ(search(harness, frame).size(), 1025U);
#if CLVIDEO_ANALYTICS
    EXPECT_TRUE(oneMessage(harness.warnings(), {"1024", "1025"}));
#else
    EXPECT_TRUE(harness.warnings().empty());
#endif
    expectFrames(harness, 3);
}

TEST_P(TemplateMatch, RegionIdsFollowThoseThatTheBufferHas)
{
    Harness &harness = start("method=sqdiff threshold=0 max-matches=0", "GRAY8", 100, 20);
    const auto part = cut({0, 0, 9, 9});
    for (int x = 20; x < 100; x += 20)
        paste(*part, x, 0);
    addTemplate(harness.element(), "part", *part);

    const auto expectIdsFrom = [&](int first) {
        const Ref<GstBuffer> out = harness.process(again(frame));
        for (int hit = 0; hit < 5; hit++) {
            const auto *region =
                gst_buffer_get_video_region_of_interest_meta_id(out.get(), first + hit);
            ASSERT_NE(region, nullptr);
            EXPECT_EQ(region->x, 20U * hit);
        }
        EXPECT_EQ(gst_buffer_get_video_region_of_interest_meta_id(out.get(), first + 5), nullptr);
    };
    expectIdsFrom(0);
    for (const int id : {7, 2})
        gst_buffer_add_video_region_of_interest_meta(frame.get(), "face", 1, 2, 3, 4)->id = id;
    expectIdsFrom(8);
    expectFrames(harness, 2);
}

TEST_P(TemplateMatch, AThinRingIsFoundOverAnyBackground)
{
    match::Template ring = plain(21, 21, 0);
    for (int at = 0; at < 21 * 21; at++) {
        const double radius = std::hypot(at % 21 - 10, at / 21 - 10);
        std::fill_n(&ring.rgba[size_t{4} * at], 3, random.between(0, 255));
        ring.rgba[4 * at + 3] = radius > 8 && radius <= 10 ? 128 : 127;
    }
    for (const char *format : {"BGR", "GRAY8"}) {
        Harness &harness =
            start("method=ccoeff-normed max-matches=0 threshold=0.99", format, 99, 50);
        paste(plain(33, 50, 0), 0, 0);
        paste(plain(33, 50, 255), 33, 0);
        for (const int x : {3, 40, 70})
            paste(ring, x, 11);
        addTemplate(harness.element(), "ring", ring);
        EXPECT_EQ(search(harness, frame), (Matches{{0, 3, 11, 1}, {0, 40, 11, 1}, {0, 70, 11, 1}}));
        expectFrames(harness, 1);
    }
}

TEST_P(TemplateMatch, FlatAreasScoreZeroUnlessTheyEqualTheTemplate)
{
    Harness &harness = start("method=ccoeff-normed max-matches=0 threshold=0.01", "GRAY8", 80, 60);
    addTemplate(harness.element(), "flat", plain(10, 10, 77));
    paste(plain(40, 60, 78), 0, 0);
    paste(plain(10, 10, 77), 50, 20);
    EXPECT_EQ(search(harness, frame), (Matches{{0, 50, 20, 1}}));

    paste(plain(80, 60, 0), 0, 0);
    g_object_set(harness.element(), "threshold", -G_MAXDOUBLE, "max-matches", 1, nullptr);
    for (const int method : {1, 3, 5}) {
        g_object_set(harness.element(), "method", method, nullptr);
        EXPECT_EQ(search(harness, frame), (Matches{{0, 0, 0, 0}}));
    }
    expectFrames(harness, 4);
}

TEST_P(TemplateMatch, BrightFaintNoiseLosesNoPrecision)
{
    Harness &harness = start("method=sqdiff", "GRAY8", 1920, 1080);
    {
        const Mapping bytes(frame.get(), GST_MAP_WRITE);
        std::for_each(bytes.data(), bytes.data() + bytes.size(),
                      [](uint8_t &byte) { byte = 250 + byte % 6; });
    }
    addCrop(harness.element(), "cut", {1880, 1040, 32, 32});
    EXPECT_EQ(search(harness, frame), (Matches{{0, 1880, 1040, 0}}));
    expectFrames(harness, 1);
}

TEST_P(TemplateMatch, SumsPastThirtyTwoBits)
{
    Harness &harness = start("method=sqdiff", "GRAY8", 320, 310);
    paste(plain(320, 310, 255), 0, 0);
    addTemplate(harness.element(), "black", plain(300, 300, 0));
    EXPECT_EQ(search(harness, frame), (Matches{{0, 0, 0, 5852250000.0}}));
    expectFrames(harness, 1);
}

TEST_P(TemplateMatch, EveryFormatFindsACutOfItselfAndGetsABox)
{
    for (const char *format :
         {"RGB",  "BGR",  "RGBx", "BGRx", "xRGB", "xBGR", "GRAY8", "I420", "YV12", "NV12", "NV21",
          "NV16", "NV61", "NV24", "Y41B", "Y42B", "Y444", "YUY2",  "UYVY", "YVYU", "VYUY"}) {
        SCOPED_TRACE(format);
        Harness &harness = start("method=sqdiff", format, 61, 45);
        EXPECT_TRUE(addCrop(harness.element(), "cut", {48, 35, 13, 10}));
        const std::vector<uint8_t> before = Mapping(frame.get()).bytes();
        const Ref<GstBuffer> out = harness.process(again(frame));
        EXPECT_EQ(takeReport(harness).matches(), (Matches{{0, 48, 35, 0}}));
        EXPECT_TRUE(Mapping(frame.get()).bytes() == before);

        const Mapping source(frame.get());
        const Mapping result(out.get());
        const int box = channels() == 3 || info.n_components == 1 ? 255 : 101;
        for (int at = 0; at < 61 * 45; at++) {
            const int x = at % 61;
            const int y = at / 61;
            const bool edge = x >= 48 && y >= 35 && (x < 50 || y < 37 || x >= 59 || y >= 43);
            ASSERT_EQ(reference::sample(result.image(caps), info, 0, x, y),
                      edge ? box : reference::sample(source.image(caps), info, 0, x, y));
        }
        expectFrames(harness, 1);
    }
}

TEST_P(TemplateMatch, ATemplatesLumaFollowsTheColorimetry)
{
    Harness &harness = start("method=sqdiff", "I420", 8, 8);
    gst_buffer_memset(frame.get(), 0, 0, gst_buffer_get_size(frame.get()));
    addTemplate(harness.element(), "red", {"", 1, 1, {255, 0, 0, 255}, {}, {}});
    for (const auto &[colorimetry, luma] :
         {std::pair{"bt601", 81}, {"bt709", 63}, {"1:4:0:0", 76}}) {
        harness.setInput(caps + ",colorimetry=(string)" + colorimetry);
        EXPECT_EQ(search(harness, frame), (Matches{{0, 0, 0, 1.0 * luma * luma}}));
    }
    expectFrames(harness, 3);
}

TEST_P(TemplateMatch, RegionAndCropKeepThePicturesCoordinates)
{
    Harness &harness = start("method=sqdiff threshold=0 region=\"<10,5.0,30,25>\"", "RGB", 80, 60);
    addTemplate(harness.element(), "in", *cut({37, 23, 10, 10}));
    addTemplate(harness.element(), "over the edge", *cut({38, 23, 10, 10}));
    addTemplate(harness.element(), "too large", plain(81, 2, 0));
    gst_buffer_add_video_meta(frame.get(), GST_VIDEO_FRAME_FLAG_NONE, info.format, 80, 60);
    addCropMeta(frame, {7, 3, 60, 50});
    gst_harness_set_sink_caps_str(harness.get(), "video/x-raw");
    harness.setInput(videoCaps("RGB", 60, 50));

    const Ref<GstBuffer> out = harness.process(again(frame));
    EXPECT_EQ(takeReport(harness).matches(), (Matches{{0, 30, 20, 0}}));
    EXPECT_NE(gst_buffer_get_video_crop_meta(out.get()), nullptr);
    EXPECT_NE(gst_buffer_get_video_meta(out.get()), nullptr);
    EXPECT_EQ(reference::sample(Mapping(out.get()).image(caps), info, 1, 37, 23), 32);

    harness.set("region", "<1,2,3>");
    EXPECT_TRUE(oneMessage(harness.warnings(), {"region", "3 values"}));
    EXPECT_EQ(search(harness, frame).size(), 1U);
    harness.set("region", "<>");
    EXPECT_EQ(search(harness, frame).size(), 2U);
    expectFrames(harness, 3);
}

TEST_P(TemplateMatch, ARegionInWhichNothingCanBeFoundIsOneWarning)
{
    Harness &harness = start("method=sqdiff", "RGB", 80, 60);
    addTemplate(harness.element(), "wide", *cut({10, 10, 20, 8}));
    addTemplate(harness.element(), "tall", *cut({10, 10, 8, 20}));
    const auto hitsIn = [&](const char *region) {
        harness.set("region", region);
        return search(harness, frame).size();
    };
    EXPECT_EQ(hitsIn("<80,0,30,30>") + hitsIn("<-30,5,30,30>"), 0U);
    EXPECT_TRUE(oneMessage(harness.warnings(), {"region lies outside", "80x60"}));
    EXPECT_EQ(hitsIn("<61,41,30,30>") + hitsIn("<0,0,19,19>"), 0U);
    EXPECT_TRUE(oneMessage(harness.warnings(), {"smaller than every template", "19x19"}));
    EXPECT_EQ(hitsIn("<10,10,20,8>"), 1U);
    EXPECT_TRUE(harness.warnings().empty());
    expectFrames(harness, 5);
}

TEST_P(TemplateMatch, AFrameThatHoldsNoTemplateIsOneWarning)
{
    Harness &harness = start("method=sqdiff", "RGB", 16, 60);
    addTemplate(harness.element(), "wide", plain(20, 8, 100));
    EXPECT_EQ(search(harness, frame).size() + search(harness, frame).size(), 0U);
    EXPECT_TRUE(oneMessage(harness.warnings(), {"frame of 16x60 is smaller than every template"}));
    expectFrames(harness, 2);
}

TEST_P(TemplateMatch, PixelsAreCopiedOnlyToDrawOnWhatOthersHold)
{
    Harness &harness = start("display=false", "BGRx", 64, 48);
    const auto memoryOf = [](const Ref<GstBuffer> &buffer) {
        return gst_buffer_peek_memory(buffer.get(), 0);
    };
    EXPECT_EQ(harness.process(again(frame)).get(), frame.get());
    EXPECT_TRUE(harness.messages().pop(GST_MESSAGE_ELEMENT).empty());

    addCrop(harness.element(), "cut", {5, 5, 8, 8});
    Ref<GstBuffer> pooled = pooledCopy(harness, frame);
    const GstMemory *memory = memoryOf(pooled);
    Ref<GstBuffer> out = harness.process(again(pooled));
    EXPECT_EQ(memoryOf(out), memory);
    EXPECT_NE(gst_buffer_get_video_region_of_interest_meta_id(out.get(), 0), nullptr);
    EXPECT_EQ(gst_buffer_get_video_region_of_interest_meta_id(pooled.get(), 0), nullptr);
    EXPECT_TRUE(Mapping(out.get()).bytes() == Mapping(frame.get()).bytes());

    out.reset();
    g_object_set(harness.element(), "display", TRUE, nullptr);
    out = harness.process(std::move(pooled));
    EXPECT_EQ(memoryOf(out), memory);
    EXPECT_FALSE(Mapping(out.get()).bytes() == Mapping(frame.get()).bytes());
    EXPECT_EQ(harness.stats()["host-copies"], 0U);
    EXPECT_EQ(harness.stats()["downloads"], 0U);
    expectFrames(harness, 2);
}

TEST_P(TemplateMatch, TemplatesChangeFromAnotherThreadAndFromTheBus)
{
    Harness &harness = start("method=sqdiff", "GRAY8", 40, 30);
    struct Swapper {
        GstElement *element;
        std::atomic<int> swaps{0};
        std::atomic<int> hits{0};

        void swap()
        {
            const int side = 2 + swaps++ % 9;
            g_signal_emit_by_name(element, "clear-templates");
            EXPECT_TRUE(addTemplate(element, std::to_string(side), plain(side, side + 1, 99)));
        }
    } swapper{harness.element()};
    const auto onMessage = [](GstBus *, GstMessage *message, gpointer data) {
        auto &self = *static_cast<Swapper *>(data);
        for (const Report &hit : Report(gst_message_get_structure(message)).entries()) {
            EXPECT_EQ(hit.name(), std::to_string(hit.number("width")));
            EXPECT_EQ(hit.number("height"), hit.number("width") + 1);
            self.hits++;
        }
        self.swap();
        gst_message_unref(message);
        return GST_BUS_DROP;
    };
    harness.process(again(frame));
    gst_bus_set_sync_handler(GST_ELEMENT_BUS(harness.get()->element), onMessage, &swapper, nullptr);

    std::thread other([&] {
        for (int round = 0; round < 1000; round++, g_usleep(100))
            swapper.swap();
    });
    while (swapper.hits < 1000)
        harness.process(again(frame));
    other.join();
    EXPECT_EQ(harness.stats().text("backend"), onDevice() ? "opencl" : "cpu");
}

} // namespace
} // namespace clvideo::test
