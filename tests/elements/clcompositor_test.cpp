// SPDX-License-Identifier: LGPL-2.1-or-later
// These tests cover what clcompositor does beyond the stock compositor.
#include "reference/samples.h"
#include "support/dmabuf.h"
#include "support/mixer.h"

#include <gst/controller/controller.h>

#if CLVIDEO_ANALYTICS
#include <gst/analytics/analytics.h>
#endif

namespace clvideo::test {
namespace {

using Codes = std::vector<int>;

// Returns the samples of an area, which starts on a chroma sample.
Codes samplesOf(const Ref<GstBuffer> &frame, const std::string &caps, const Rect &area)
{
    const Mapping bytes(frame.get());
    const reference::Samples samples(bytes.image(caps), videoInfo(caps).finfo->name);
    Codes codes;
    for (int component = 0; component < samples.components(); component++) {
        const guint across = samples.format().w_sub[component];
        const guint down = samples.format().h_sub[component];
        for (int y = area.y >> down; y << down < area.y + area.height; y++) {
            for (int x = area.x >> across; x << across < area.x + area.width; x++)
                codes.push_back(samples.at(component, x, y));
        }
    }
    return codes;
}

class Wall : public PathTest {
protected:
    // The area must have what clconvertscale makes of the input, with these properties.
    static void expectPicture(Mixer &mixer, const Ref<GstBuffer> &wall, const Rect &area,
                              const Ref<GstBuffer> &in, const std::string &inCaps,
                              const std::string &properties = "")
    {
        const std::string wallCaps = mixer.output().outputCaps();
        const Ref<GstCaps> own(gst_caps_from_string(wallCaps.c_str()));
        gst_caps_set_simple(own.get(), "width", G_TYPE_INT, area.width, "height", G_TYPE_INT,
                            area.height, nullptr);
        const std::string outCaps = Ref<gchar>(gst_caps_to_string(own.get())).get();
        Harness scaler("clconvertscale backend=cpu add-borders=false " + properties, inCaps,
                       outCaps);
        EXPECT_TRUE(samplesOf(wall, wallCaps, area) ==
                    samplesOf(scaler.process(again(in)), outCaps, {0, 0, area.width, area.height}))
            << inCaps << " " << properties << " at " << area.x << "," << area.y;
    }

    static void expectBlack(Mixer &mixer, const Ref<GstBuffer> &wall, const Rect &area)
    {
        Codes black(area.width * area.height, 16);
        black.resize(black.size() * 3 / 2, 128);
        EXPECT_EQ(samplesOf(wall, mixer.output().outputCaps(), area), black);
    }

    const std::string grid = on("clcompositor layout=grid background=black");
    const std::string caps = videoCaps("NV12", 64, 48);
};

ON_EVERY_PATH(Wall);

TEST_P(Wall, EachPictureHasTheBytesOfTheScaler)
{
    const std::array<std::pair<std::string, std::string>, 4> inputs = {{
        {videoCaps("NV12", 96, 64, ",colorimetry=bt709"), "video-direction=90r"},
        {videoCaps("UYVY", 64, 48, ",interlace-mode=interleaved"), "crop=<8,4,40,32>"},
        {videoCaps("P010_10LE", 48, 32, ",colorimetry=1:6:14:7"), "method=lanczos"},
        {videoCaps("RGB", 17, 9), "method=nearest-neighbour"},
    }};
    Mixer mixer(on("clcompositor"), videoCaps("NV12", 96, 64));
    std::vector<Ref<GstBuffer>> frames;
    const auto areaOf = [](int index) { return Rect{index % 2 * 48, index / 2 * 32, 48, 32}; };
    for (int index = 0; index < 4; index++) {
        mixer.add(inputs[index].first,
                  "width=48 height=32 xpos=" + std::to_string(areaOf(index).x) +
                      " ypos=" + std::to_string(areaOf(index).y) + " " + inputs[index].second);
        frames.push_back(noise(inputs[index].first));
    }
    const Ref<GstBuffer> wall =
        mixer.mix({frames[0].get(), frames[1].get(), frames[2].get(), frames[3].get()});
    EXPECT_EQ(videoInfo(mixer.output().outputCaps()).interlace_mode,
              GST_VIDEO_INTERLACE_MODE_PROGRESSIVE);
    for (int index = 0; index < 4; index++)
        expectPicture(mixer, wall, areaOf(index), frames[index], inputs[index].first,
                      inputs[index].second);
    expectFrames(mixer.output(), 1);
}

TEST_P(Wall, AlphaIsBlendedOntoAFormatThatHasNone)
{
    const std::string rgb = videoCaps("BGRx", 64, 48);
    const std::string withAlpha = videoCaps("BGRA", 64, 48);
    Mixer mixer(on("clcompositor"), rgb);
    mixer.add(rgb);
    mixer.add(withAlpha, "alpha=0.75");
    const std::array frames = {noise(rgb), noise(withAlpha)};
    const std::vector<uint8_t> wall =
        Mapping(mixer.mix({frames[0].get(), frames[1].get()}).get()).bytes();
    const Mapping under(frames[0].get());
    const Mapping over(frames[1].get());
    for (size_t at = 0; at < wall.size(); at += at % 4 == 2 ? 2 : 1) {
        const double weight = 0.75 * over.data()[at | 3] / 255;
        ASSERT_NEAR(wall[at], under.data()[at] + weight * (over.data()[at] - under.data()[at]), 1);
    }
    expectFrames(mixer.output(), 1);
}

TEST_P(Wall, AGridFollowsPadsAndSizesThatChange)
{
    Mixer mixer(grid, "video/x-raw");
    Mixer::Input &only = mixer.add(caps, "xpos=20 width=10");
    const Ref<GstBuffer> first = noise(caps);
    expectPicture(mixer, mixer.mix({first.get()}), {0, 0, 64, 48}, first, caps);

    const std::string wide = videoCaps("NV12", 64, 16);
    Mixer::Input &second = mixer.add(wide);
    Mixer::Input &third = mixer.add(caps);
    const Ref<GstBuffer> strip = noise(wide);
    const Ref<GstBuffer> other = noise(caps);
    Ref<GstBuffer> wall = mixer.mix({first.get(), strip.get(), other.get()});
    expectPicture(mixer, wall, {0, 0, 32, 24}, first, caps);
    expectPicture(mixer, wall, {32, 8, 32, 8}, strip, wide);
    expectPicture(mixer, wall, {0, 24, 32, 24}, other, caps);
    expectBlack(mixer, wall, {32, 0, 32, 8});
    expectBlack(mixer, wall, {32, 16, 32, 32});

    second.setInput(caps);
    third.setPad("zorder=1");
    second.setPad("zorder=2");
    // After new caps, the base class holds a frame until the next buffers have come.
    for (int frame = 0; frame < 2; frame++) {
        only.pushNext(again(first));
        second.pushNext(again(first));
        third.pushNext(again(other));
    }
    mixer.pull();
    wall = mixer.pull();
    expectPicture(mixer, wall, {32, 0, 32, 24}, other, caps);
    expectPicture(mixer, wall, {0, 24, 32, 24}, first, caps);

    mixer.remove(second);
    mixer.output().set("columns", "1");
    wall = mixer.mix({first.get(), other.get()});
    expectPicture(mixer, wall, {16, 0, 32, 24}, first, caps);
    expectPicture(mixer, wall, {16, 24, 32, 24}, other, caps);
    expectFrames(mixer.output(), 5);
}

TEST_P(Wall, BadBuffersKeepTheLastPictureAndWarnOnceForEachPad)
{
    Mixer mixer(grid, videoCaps("NV12", 128, 48));
    Mixer::Input &bad = mixer.add(caps);
    Mixer::Input &good = mixer.add(caps);
    const Ref<GstBuffer> cut = noise(100);
    Ref<GstBuffer> frame = noise(caps);
    expectBlack(mixer, mixer.mix({cut.get(), frame.get()}), {0, 0, 64, 48});
    const Ref<GstBuffer> kept = noise(caps);
    mixer.mix({kept.get(), frame.get()});

    const Ref<GstBuffer> empty(gst_buffer_new());
    const Ref<GstBuffer> wrongMeta = noise(caps);
    gst_buffer_add_video_meta(wrongMeta.get(), GST_VIDEO_FRAME_FLAG_NONE, GST_VIDEO_FORMAT_NV12,
                              640, 480);
    const auto check = [&](const Ref<GstBuffer> &wall) {
        expectPicture(mixer, wall, {0, 0, 64, 48}, kept, caps);
        expectPicture(mixer, wall, {64, 0, 64, 48}, frame, caps);
        frame = noise(caps);
    };
    for (GstBuffer *each : {cut.get(), empty.get(), wrongMeta.get()})
        check(mixer.mix({each, frame.get()}));
    // Of buffers with no timestamp, the fourth in a row lets the wall go on.
    good.pushNext(again(frame));
    for (int count = 0; count < 4; count++)
        EXPECT_EQ(gst_harness_push(bad.get(), noise(caps).release()), GST_FLOW_OK);
    check(mixer.pull());
    EXPECT_TRUE(
        oneMessage(mixer.output().warnings(), {GST_OBJECT_NAME(bad.pad().get()), "100 bytes"}));

    expectPicture(mixer, mixer.mix({frame.get(), cut.get()}), {0, 0, 64, 48}, frame, caps);
    EXPECT_TRUE(oneMessage(mixer.output().warnings(), {GST_OBJECT_NAME(good.pad().get())}));
    EXPECT_TRUE(mixer.output().errors().empty());
    EXPECT_EQ(mixer.output().stats()["frames-dropped"], 9U);
    expectFrames(mixer.output(), 7);
}

TEST_P(Wall, AHiddenInputIsNeverRead)
{
    Mixer mixer(on("clcompositor"), caps);
    mixer.add(caps);
    mixer.add(caps, "width=40");
    mixer.add(caps, "xpos=40");
    mixer.add(caps, "alpha=0");
    const Ref<GstBuffer> hidden = dmabufCopy(noise(caps));
    const Ref<GstBuffer> shown = noise(caps);
    const int syncsBefore = syncs().begun;
    const Ref<GstBuffer> wall = mixer.mix({hidden.get(), shown.get(), shown.get(), hidden.get()});
    EXPECT_EQ(syncs().begun, syncsBefore);
    EXPECT_EQ(mixer.output().stats()["imports"], 0U);
    expectPicture(mixer, wall, {0, 0, 40, 48}, shown, caps);
    expectFrames(mixer.output(), 1);
}

class WallSettings : public ElementTest {
protected:
    const std::string element = "clcompositor backend=cpu ";
    const std::string caps = videoCaps("NV12", 64, 48);
    const Ref<GstBuffer> frame = noise(caps);
};

TEST_F(WallSettings, EveryPadTakesAnyInputWhateverTheOthersHave)
{
    Mixer mixer(element, videoCaps("I420", 64, 48));
    mixer.add(videoCaps("NV12", 64, 48, ",interlace-mode=interleaved"));
    mixer.mix({frame.get()});
    const Mixer::Input &late = mixer.add("");
    for (const std::string &offer :
         {videoCaps("BGRA", 8, 8), videoCaps("NV12", 8, 8, ",interlace-mode=mixed"),
          videoCaps("v210", 1920, 1080, ",colorimetry=bt2020")}) {
        const Ref<GstCaps> asked(gst_caps_from_string(offer.c_str()));
        EXPECT_TRUE(gst_pad_query_accept_caps(late.pad().get(), asked.get())) << offer;
        EXPECT_FALSE(gst_caps_is_empty(
            Ref<GstCaps>(gst_pad_query_caps(late.pad().get(), asked.get())).get()))
            << offer;
    }
}

#if GST_CHECK_VERSION(1, 18, 0)
TEST_F(WallSettings, TheOutputIsHdrOnlyIfDownstreamAsks)
{
    const std::string hdr = videoCaps("P010_10LE", 64, 48, ",colorimetry=bt2100-pq");
    for (const auto &[out, colorimetry] :
         {std::pair{"video/x-raw", "bt709"}, {"video/x-raw,colorimetry=bt2100-pq", "bt2100-pq"}}) {
        Mixer mixer(element, out);
        mixer.add(hdr);
        mixer.mix({noise(hdr).get()});
        EXPECT_NE(mixer.output().outputCaps().find(colorimetry), std::string::npos);
    }
}
#endif

TEST_F(WallSettings, UpstreamIsOfferedAlphaFirstIfTheOutputMayHaveIt)
{
    for (const auto &[out, hasAlpha] : {std::pair{"video/x-raw", true},
                                        {"video/x-raw,format=AYUV", true},
                                        {"video/x-raw,format={I420,NV12}", false}}) {
        Mixer mixer(element, out);
        const Ref<GstCaps> first(
            gst_caps_fixate(gst_pad_query_caps(mixer.add("").pad().get(), nullptr)));
        const GstVideoInfo info = videoInfo(Ref<gchar>(gst_caps_to_string(first.get())).get());
        EXPECT_EQ(GST_VIDEO_INFO_HAS_ALPHA(&info), hasAlpha) << out;
    }
}

TEST_F(WallSettings, StrayBuffersWithNoTimestampCostNoGoodFrame)
{
    for (const bool live : {false, true}) {
        Mixer mixer(element, caps, live);
        const Mixer::Input &input = mixer.add(caps);
        for (int strays = 0; strays < 4; strays++) {
            for (int count = 0; count < strays; count++)
                gst_harness_push(input.get(), noise(caps).release());
            const Ref<GstBuffer> good = noise(caps);
            EXPECT_EQ(Mapping(mixer.mix({good.get()}).get()).bytes(), Mapping(good.get()).bytes())
                << live;
        }
        EXPECT_TRUE(oneMessage(mixer.output().warnings(), {"no timestamp"}));
        EXPECT_EQ(mixer.output().stats()["frames-dropped"], 6U);
    }
}

TEST_F(WallSettings, AControlSourceMovesAPicture)
{
    const std::string wide = videoCaps("NV12", 128, 48);
    Mixer mixer(element, wide);
    const Ref<GstPad> pad = mixer.add(caps).pad();
    GstControlSource *steps = gst_interpolation_control_source_new();
    for (const int step : {0, 1})
        gst_timed_value_control_source_set(GST_TIMED_VALUE_CONTROL_SOURCE(steps),
                                           step * GST_SECOND / 30, 10 + 20 * step);
    gst_object_add_control_binding(
        GST_OBJECT(pad.get()),
        gst_direct_control_binding_new_absolute(GST_OBJECT(pad.get()), "xpos", steps));
    gst_object_unref(steps);
    for (const int x : {10, 30})
        EXPECT_EQ(samplesOf(mixer.mix({frame.get()}), wide, {x, 0, 64, 48}),
                  samplesOf(frame, caps, {0, 0, 64, 48}));
}

TEST_F(WallSettings, ExtremePlacesShowNothingAndHarmNothing)
{
    Mixer mixer(element, caps);
    const Mixer::Input &input = mixer.add(caps, "alpha=0");
    const std::vector<uint8_t> background = Mapping(mixer.mix({frame.get()}).get()).bytes();
    for (const char *properties : {"alpha=1 xpos=2147483647", "xpos=-2147483648 width=16384",
                                   "xpos=0 ypos=48 height=16384"}) {
        input.setPad(properties);
        EXPECT_EQ(Mapping(mixer.mix({frame.get()}).get()).bytes(), background) << properties;
    }
    input.setPad("width=16385");
    mixer.mix({frame.get()});
    EXPECT_TRUE(oneMessage(mixer.output().warnings(), {"width", "16384"}));
}

TEST_F(WallSettings, RegionsFollowTheirPicturesAndKeepDistinctIds)
{
    Mixer mixer(element + "layout=grid", videoCaps("NV12", 64, 24));
    mixer.add(caps);
    mixer.add(caps, "video-direction=180");
    gst_buffer_add_video_region_of_interest_meta(frame.get(), "person", 8, 4, 16, 24)->id = 5;
    GstVideoRegionOfInterestMeta *face =
        gst_buffer_add_video_region_of_interest_meta(frame.get(), "face", 12, 4, 8, 8);
    face->id = 6;
    face->parent_id = 5;
    const Ref<GstBuffer> wall = mixer.mix({frame.get(), frame.get()});

    std::map<int, GstVideoRegionOfInterestMeta> byId;
    gpointer state = nullptr;
    while (GstMeta *meta = gst_buffer_iterate_meta_filtered(
               wall.get(), &state, GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE)) {
        const auto &region = *reinterpret_cast<GstVideoRegionOfInterestMeta *>(meta);
        byId[region.id] = region;
    }
    std::set<std::array<guint, 4>> facesAndPeople;
    for (const auto &[id, region] : byId) {
        if (region.roi_type == g_quark_from_string("face"))
            facesAndPeople.insert(
                {region.x, region.y, byId.at(region.parent_id).x, byId.at(region.parent_id).y});
    }
    EXPECT_EQ(byId.size(), 4U);
    EXPECT_EQ(facesAndPeople, (std::set<std::array<guint, 4>>{{6, 2, 4, 2}, {54, 18, 52, 10}}));
}

#if CLVIDEO_ANALYTICS
TEST_F(WallSettings, DetectionsOfAllInputsShareOneMeta)
{
    Mixer mixer(element + "layout=grid", videoCaps("NV12", 64, 24));
    mixer.add(caps);
    mixer.add(caps);
    GstAnalyticsMtd entry;
    gst_analytics_relation_meta_add_od_mtd(gst_buffer_add_analytics_relation_meta(frame.get()),
                                           g_quark_from_string("person"), 8, 4, 16, 24, 0.5F,
                                           &entry);
    const Ref<GstBuffer> wall = mixer.mix({frame.get(), frame.get()});
    GstAnalyticsRelationMeta *meta = gst_buffer_get_analytics_relation_meta(wall.get());
    ASSERT_NE(meta, nullptr);
    ASSERT_EQ(gst_analytics_relation_get_length(meta), 2U);
    for (const int id : {0, 1}) {
        Rect box;
        gfloat confidence = 0;
        ASSERT_TRUE(gst_analytics_relation_meta_get_od_mtd(meta, id, &entry));
        gst_analytics_od_mtd_get_location(&entry, &box.x, &box.y, &box.width, &box.height,
                                          &confidence);
        EXPECT_EQ(box, (Rect{4 + 32 * id, 2, 8, 12}));
    }
}
#endif

TEST_F(WallSettings, NavigationGoesToTheInputUnderThePointer)
{
    Mixer mixer(element, caps);
    const std::array inputs = {&mixer.add(caps),
                               &mixer.add(caps, "xpos=32 ypos=24 width=32 height=24")};
    mixer.mix({frame.get(), frame.get()});
    const auto pointAt = [&](double x, double y) {
        gst_harness_push_upstream_event(
            mixer.output().get(),
            gst_event_new_navigation(gst_structure_new(
                "application/x-gst-navigation", "event", G_TYPE_STRING, "mouse-move", "pointer_x",
                G_TYPE_DOUBLE, x, "pointer_y", G_TYPE_DOUBLE, y, nullptr)));
        std::vector<std::tuple<size_t, double, double>> seen;
        for (size_t index = 0; index < inputs.size(); index++) {
            while (const Ref<GstEvent> event{
                gst_harness_try_pull_upstream_event(inputs[index]->get())}) {
                if (GST_EVENT_TYPE(event.get()) == GST_EVENT_NAVIGATION &&
                    gst_structure_get(gst_event_get_structure(event.get()), "pointer_x",
                                      G_TYPE_DOUBLE, &x, "pointer_y", G_TYPE_DOUBLE, &y, nullptr))
                    seen.emplace_back(index, x, y);
            }
        }
        return seen;
    };
    using Seen = decltype(pointAt(0, 0));
    EXPECT_EQ(pointAt(10, 30), (Seen{{0, 10, 30}}));
    EXPECT_EQ(pointAt(40, 30), (Seen{{1, 16, 12}}));
}

TEST_F(WallSettings, PadsComeAndGoWhileALiveWallPlays)
{
    const std::string camera =
        "videotestsrc is-live=true ! video/x-raw,width=32,height=24,framerate=200/1 ! identity";
    const Pipeline pipeline(camera + " ! " + element + "name=it layout=grid ! fakesink");
    const Ref<GstElement> mixer = pipeline.element("it");
    gst_element_set_state(pipeline.get(), GST_STATE_PLAYING);
    // A pipeline that is still changing its state would start a guest before we have linked it.
    ASSERT_NE(gst_element_get_state(pipeline.get(), nullptr, nullptr, GST_CLOCK_TIME_NONE),
              GST_STATE_CHANGE_FAILURE);
    const auto await = [&](const char *plan) {
        until([&] { return pipeline.stats("it").text("plan").rfind(plan, 0) == 0; });
    };
    for (int round = 0; round < 10; round++) {
        await("1 picture");
        GstElement *guest = gst_parse_bin_from_description(camera.c_str(), TRUE, nullptr);
        gst_bin_add(GST_BIN(pipeline.get()), guest);
        ASSERT_TRUE(gst_element_link(guest, mixer.get()));
        gst_element_sync_state_with_parent(guest);
        await("2 pictures");
        const Ref<GstPad> pad(
            gst_pad_get_peer(Ref<GstPad>(gst_element_get_static_pad(guest, "src")).get()));
        // A source that still runs would report that it is not linked.
        const bool stopsFirst = round % 2 == 0;
        if (stopsFirst)
            gst_element_set_state(guest, GST_STATE_NULL);
        else
            gst_element_set_bus(guest, nullptr);
        gst_element_release_request_pad(mixer.get(), pad.get());
        gst_element_set_state(guest, GST_STATE_NULL);
        gst_bin_remove(GST_BIN(pipeline.get()), guest);
    }
    Messages messages(Ref<GstBus>(gst_element_get_bus(pipeline.get())));
    EXPECT_EQ(messages.take(GST_MESSAGE_ERROR), std::vector<std::string>());
    EXPECT_EQ(messages.take(GST_MESSAGE_WARNING), std::vector<std::string>());
}

} // namespace
} // namespace clvideo::test
