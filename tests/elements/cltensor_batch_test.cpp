// SPDX-License-Identifier: LGPL-2.1-or-later
// These tests cover cltensor's regions and tiles.
#include "support/dmabuf.h"
#include "support/tensors.h"

#if CLVIDEO_ANALYTICS
#include <gst/analytics/analytics.h>
#endif

#include <thread>

namespace clvideo::test {
namespace {

using Bytes = std::vector<uint8_t>;
using Buffers = std::vector<Ref<GstBuffer>>;

constexpr const char *kSize = " width=36 height=20 ";

struct Slot {
    int id;
    std::string label;
    Rect box;

    bool operator==(const Slot &other) const
    {
        return id == other.id && label == other.label && box == other.box;
    }
};
using Slots = std::vector<Slot>;

std::string textOf(const Rect &box)
{
    return "<" + std::to_string(box.x) + "," + std::to_string(box.y) + "," +
           std::to_string(box.width) + "," + std::to_string(box.height) + ">";
}

std::ostream &operator<<(std::ostream &stream, const Slot &slot)
{
    return stream << slot.id << " " << slot.label << " " << textOf(slot.box);
}

const GstStructure *slotOf(const Ref<GstBuffer> &buffer, guint index)
{
    const GValue *slots =
        gst_structure_get_value(gst_clvideo_tensor_get_structure(buffer.get()), "slots");
    return index < gst_value_array_get_size(slots)
               ? gst_value_get_structure(gst_value_array_get_value(slots, index))
               : nullptr;
}

bool isLast(const Ref<GstBuffer> &buffer)
{
    return g_value_get_boolean(
        gst_structure_get_value(gst_clvideo_tensor_get_structure(buffer.get()), "last"));
}

Slots slotsOf(const Buffers &buffers)
{
    Slots slots;
    for (const Ref<GstBuffer> &buffer : buffers) {
        for (guint index = 0; const GstStructure *fields = slotOf(buffer, index); index++) {
            Slot slot{-1, gst_structure_get_string(fields, "label"), {}};
            gst_structure_get(fields, "id", G_TYPE_INT, &slot.id, "x", G_TYPE_UINT, &slot.box.x,
                              "y", G_TYPE_UINT, &slot.box.y, "width", G_TYPE_UINT, &slot.box.width,
                              "height", G_TYPE_UINT, &slot.box.height, nullptr);
            slots.push_back(slot);
        }
        EXPECT_EQ(isLast(buffer), &buffer == &buffers.back());
    }
    return slots;
}

Buffers outputsFor(Harness &harness, Ref<GstBuffer> in)
{
    EXPECT_EQ(harness.push(std::move(in)), GST_FLOW_OK);
    Buffers buffers;
    while (Ref<GstBuffer> buffer = harness.pull())
        buffers.push_back(std::move(buffer));
    return buffers;
}

std::string dimensionsOf(const Harness &harness)
{
    const Ref<GstCaps> caps(gst_caps_from_string(harness.outputCaps().c_str()));
    return gst_structure_get_string(gst_caps_get_structure(caps.get(), 0), "dimensions");
}

template <typename Base>
class WithFrame : public Base {
protected:
    Ref<GstBuffer> marked(const Slots &regions) const
    {
        Ref<GstBuffer> buffer(gst_buffer_copy(frame.get()));
        for (const auto &[id, label, box] : regions) {
            gst_buffer_add_video_region_of_interest_meta(buffer.get(), label.c_str(), box.x, box.y,
                                                         box.width, box.height)
                ->id = id;
        }
        return buffer;
    }

    // The buffers must hold what `crop` gives for each of the slots, and then the background.
    void expectCrops(const Buffers &buffers, const Slots &slots,
                     const std::string &properties = kSize, const Ref<GstBuffer> &in = {}) const
    {
        EXPECT_EQ(slotsOf(buffers), slots);
        Bytes found;
        for (const Ref<GstBuffer> &buffer : buffers) {
            const Bytes bytes = Mapping(buffer.get()).bytes();
            found.insert(found.end(), bytes.begin(), bytes.end());
        }
        Harness single("cltensor backend=cpu " + properties, caps, "ANY");
        Bytes expected;
        for (size_t index = 0; index < slots.size() || expected.size() < found.size(); index++) {
            single.set("crop", textOf(index < slots.size() ? slots[index].box : Rect{-9, 0, 1, 1}));
            const Bytes bytes = Mapping(single.process(again(in ? in : frame)).get()).bytes();
            expected.insert(expected.end(), bytes.begin(), bytes.end());
        }
        EXPECT_TRUE(found == expected);
    }

    std::string caps = videoCaps("NV12", 200, 120);
    const Ref<GstBuffer> frame = this->noise(caps);
    const Slots three = {
        {4, "car", {10, 20, 90, 41}}, {7, "person", {151, 3, 9, 30}}, {9, "car", {33, 51, 36, 20}}};
};

class Regions : public WithFrame<ElementTest> {
protected:
    static std::string element(const std::string &more)
    {
        return std::string("cltensor backend=cpu source=regions") + kSize + more;
    }

    Slots slotsFor(const std::string &properties, Ref<GstBuffer> in) const
    {
        Harness harness(element(properties), caps, "ANY");
        return slotsOf(outputsFor(harness, std::move(in)));
    }

    std::vector<std::string> errorsFor(const std::string &properties, const std::string &downstream)
    {
        Harness harness("cltensor backend=cpu " + properties, caps, downstream);
        EXPECT_EQ(harness.push(again(frame)), GST_FLOW_NOT_NEGOTIATED);
        return harness.errors();
    }
};

using ClTensorBatch = WithFrame<PathTest>;
ON_EVERY_PATH(ClTensorBatch);

TEST_P(ClTensorBatch, EachSlotHasTheBytesOfItsCrop)
{
    for (const std::string more :
         {"mean=<0.5> std=<0.25>", "layout=nhwc type=int8 fit=cover video-direction=90r",
          "channels=gray type=float16 fit=stretch method=lanczos"}) {
        SCOPED_TRACE(more);
        Harness harness(on("cltensor source=regions batch=4" + (kSize + more)), caps, "ANY");
        const Buffers buffers = outputsFor(harness, marked(three));
        EXPECT_EQ(buffers.size(), 1U);
        expectCrops(buffers, three, kSize + more);
        expectFrames(harness, 1);
    }
}

TEST_P(ClTensorBatch, NewBoxesTakeOneLaunchAndCompileNothing)
{
    Harness harness(on("cltensor source=regions batch=8") + kSize, caps, "ANY");
    outputsFor(harness, marked(three));
    const int builds = driver().builds;
    const std::string outCaps = harness.outputCaps();
    for (int round = 0; round < 20; round++) {
        Slots boxes(random.between(1, 8));
        for (size_t id = 0; id < boxes.size(); id++) {
            const int x = random.between(0, 199);
            const int y = random.between(0, 119);
            boxes[id] = {static_cast<int>(id),
                         "face",
                         {x, y, random.between(1, 200 - x), random.between(1, 120 - y)}};
        }
        const int launches = driver().launches;
        expectCrops(outputsFor(harness, marked(boxes)), boxes);
        // A GC2000 has no room for the kernel that fills all slots.
        if (g_strcmp0(g_getenv("CLVIDEO_SIM"), "vivante") != 0) {
            EXPECT_EQ(driver().launches - launches, onDevice() ? 1 : 0);
        }
    }
    EXPECT_EQ(driver().builds, builds);
    EXPECT_EQ(harness.outputCaps(), outCaps);
    expectFrames(harness, 21);
}

TEST_P(ClTensorBatch, MoreRegionsThanSlotsMakeMoreBuffers)
{
    Harness harness(on("cltensor source=regions batch=2") + kSize, withDmabufFeature(caps), "ANY");
    harness.set("regions", "<<10,20,90,41>,<0,0,0,0>,<151,3,9,30>,<190,110,50,50>>");
    const Ref<GstBuffer> in = dmabufCopy(frame);
    GST_BUFFER_PTS(in.get()) = 5 * GST_SECOND;
    GST_BUFFER_FLAG_SET(in.get(), GST_BUFFER_FLAG_DISCONT);
    const Buffers buffers = outputsFor(harness, again(in));
    ASSERT_EQ(buffers.size(), 2U);
    expectCrops(buffers,
                {{0, "", {10, 20, 90, 41}}, {2, "", {151, 3, 9, 30}}, {3, "", {190, 110, 10, 10}}});
    for (const Ref<GstBuffer> &buffer : buffers) {
        EXPECT_EQ(GST_BUFFER_PTS(buffer.get()), 5 * GST_SECOND);
        EXPECT_EQ(GST_BUFFER_IS_DISCONT(buffer.get()), &buffer == &buffers.front());
    }
    EXPECT_TRUE(gst_buffer_is_writable(in.get()));
    expectFrames(harness, 2);
}

TEST_P(ClTensorBatch, TilesCoverTheCropRowByRowBeforeTheTurn)
{
    Harness harness(
        on("cltensor source=tiles tiles=<3,2> crop=<20,10,170,200> video-direction=90l"), caps,
        "ANY");
    const Buffers buffers = outputsFor(harness, again(frame));
    EXPECT_EQ(dimensionsOf(harness), "62:66:3:6");
    Slots tiles;
    for (const int y : {10, 58}) {
        for (const int x : {20, 72, 124})
            tiles.push_back({static_cast<int>(tiles.size()), "", {x, y, 66, 62}});
    }
    expectCrops(buffers, tiles, "width=62 height=66 video-direction=90l");
    expectFrames(harness, 1);
}

TEST_F(Regions, ADeviceThatFailsWithinAFrameLosesNoSlot)
{
    Harness harness(element("backend=offload device=\"" + namedDevice() + "\""), caps, "ANY");
    until([&] {
        outputsFor(harness, marked(three));
        return harness.stats().text("backend") == "opencl";
    });
    const Ref<GstPad> source(gst_element_get_static_pad(harness.element(), "src"));
    gst_pad_add_probe(
        source.get(), GST_PAD_PROBE_TYPE_BUFFER,
        [](GstPad *, GstPadProbeInfo *, gpointer) {
            driver().onLaunch = Fault::Fail;
            return GST_PAD_PROBE_OK;
        },
        nullptr, nullptr);
    const guint64 before = harness.stats()["frames-cpu"];
    expectCrops(outputsFor(harness, marked(three)), three);
    EXPECT_EQ(harness.stats()["frames-cpu"], before + 2);
    EXPECT_TRUE(oneMessage(harness.warnings(), {"Going on with the CPU"}));
}

// One buffer would fit into a frame's time on this device, but twelve do not.
TEST_F(Regions, OffloadCountsAllBuffersOfAFrame)
{
    Harness harness(element("backend=offload device=\"" + namedDevice() + "\""), caps, "ANY");
    harness.setLive(true);
    driver().launchMs = 6;
    int frames = 0;
    until([&] {
        outputsFor(harness, marked(Slots(12, three[0])));
        return ++frames > 12 && harness.stats().settled();
    });
    EXPECT_EQ(harness.stats().text("backend"), "cpu") << harness.stats().text("reason");
}

TEST_F(Regions, AFrameWithNoneGivesAGap)
{
    Harness harness(element("labels=<dog>"), caps, "ANY");
    for (const GstClockTime time : {GstClockTime{2 * GST_SECOND}, GST_CLOCK_TIME_NONE}) {
        Ref<GstBuffer> in = marked(three);
        GST_BUFFER_PTS(in.get()) = time;
        GST_BUFFER_DURATION(in.get()) = 40 * GST_MSECOND;
        EXPECT_TRUE(outputsFor(harness, std::move(in)).empty());
        Ref<GstEvent> last;
        while (GstEvent *event = gst_harness_try_pull_event(harness.get()))
            last.reset(event);
        ASSERT_EQ(GST_EVENT_TYPE(last.get()), GST_EVENT_GAP);
        std::array<GstClockTime, 2> gap{};
        gst_event_parse_gap(last.get(), &gap[0], &gap[1]);
        EXPECT_EQ(gap[0], GST_CLOCK_TIME_IS_VALID(time) ? time : 0);
        EXPECT_EQ(gap[1], 40 * GST_MSECOND);
    }
    EXPECT_EQ(harness.stats()["frames-dropped"], 0U);
    const Ref<GstPad> source(gst_element_get_static_pad(harness.element(), "src"));
    gst_pad_unlink(source.get(), Ref<GstPad>(gst_pad_get_peer(source.get())).get());
    EXPECT_EQ(harness.push(again(frame)), GST_FLOW_NOT_LINKED);
    EXPECT_EQ(harness.warnings(), std::vector<std::string>());
}

TEST_F(Regions, AStreamWithNoneStillPrerollsAndEnds)
{
    Pipeline pipeline("videotestsrc num-buffers=3 ! " + element("name=it") + " ! fakesink");
    EXPECT_EQ(pipeline.play(), "");
}

TEST_F(Regions, LabelsChooseAmongDetectionsAndThePropertyComesFirst)
{
    EXPECT_EQ(slotsFor("labels=<car,7>", marked(three)), (Slots{three[0], three[2]}));
    EXPECT_EQ(slotsFor("labels=<car,7>", marked({{1, "7", {0, 0, 5, 5}}})).size(), 1U);
    EXPECT_EQ(slotsFor("labels=<car> regions=<<1,2,3,4>>", marked(three)),
              (Slots{{0, "", {1, 2, 3, 4}}}));
    EXPECT_EQ(slotsFor("", marked({{1, "a\xff", {0, 0, 5, 5}}})).at(0).label, "a\uFFFD");
}

TEST_F(Regions, AreWidenedAndClippedOrSkipped)
{
    const Slots odd = {{0, "a", {50, 40, 30, 21}}, {1, "b", {60, 60, 0, 9}},
                       {2, "c", {0, 0, -1, -1}},   {3, "d", {-1, -1, 50, 50}},
                       {4, "e", {170, 100, 1, 1}}, {5, "f", {0, 0, 8, 8}}};
    Harness harness(element("batch=3 margin=0.1 crop=<20,10,170,200>"), caps, "ANY");
    expectCrops(outputsFor(harness, marked(odd)), {{0, "a", {47, 37, 36, 27}},
                                                   {2, "c", {20, 10, 170, 110}},
                                                   {3, "d", {20, 10, 34, 44}},
                                                   {4, "e", {169, 99, 3, 3}}});
    harness.set("crop", "<500,0,8,8>");
    EXPECT_TRUE(outputsFor(harness, marked(odd)).empty());
    EXPECT_TRUE(oneMessage(harness.warnings(), {"<500,0,8,8>", "batch"}));
}

TEST_F(Regions, PastTheLimitAreLeftOutWithOneWarning)
{
    Slots many;
    for (int id = 0; id < 3000; id++)
        many.push_back({id, "dot", {id % 200, id / 200, id % 3, 2}});
    Harness harness(element("batch=256"), caps, "ANY");
    for (int round = 0; round < 2; round++) {
        const Slots slots = slotsOf(outputsFor(harness, marked(many)));
        ASSERT_EQ(slots.size(), 1024U);
        EXPECT_EQ(slots.back().id, 1535);
    }
    EXPECT_TRUE(oneMessage(harness.warnings(), {"2000 regions", "1024"}));
}

TEST_F(Regions, EachSlotMapsBackByItsOwnNumbers)
{
    Harness harness(element("batch=4 fit=stretch video-direction=horiz"), caps, "ANY");
    const Ref<GstBuffer> out(gst_buffer_copy(harness.process(marked(three)).get()));
    for (guint slot = 0; slot < 3; slot++) {
        const Rect &box = three[slot].box;
        const Point expected{box.x + 0.75 * box.width, box.y + 0.5 * box.height};
        GstClVideoPoint point{9, 10};
        ASSERT_TRUE(
            gst_clvideo_map_to_input(harness.element(), out.get(), slot, &point, 1, nullptr));
        EXPECT_NEAR(point.x, expected.x, 1e-9);
        EXPECT_NEAR(point.y, expected.y, 1e-9);
        const auto number = [&](const char *name) {
            return g_value_get_double(gst_structure_get_value(slotOf(out, slot), name));
        };
        EXPECT_NEAR(number("a") * 9 + number("b") * 10 + number("c"), expected.x, 1e-9);
        EXPECT_NEAR(number("d") * 9 + number("e") * 10 + number("f"), expected.y, 1e-9);
    }
    EXPECT_DOUBLE_EQ(toInputOf(out).f, three[0].box.y);
    EXPECT_FALSE(gst_clvideo_map_to_input(harness.element(), out.get(), 3, nullptr, 0, nullptr));
    GstStructure *spare = nullptr;
    g_signal_emit_by_name(harness.element(), "map-to-input", out.get(), 3U, 1.0, 1.0, &spare);
    EXPECT_EQ(spare, nullptr);
    EXPECT_EQ(gst_buffer_get_n_meta(out.get(), GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE), 0U);
}

TEST_F(Regions, AWholeFrameIsOneSlot)
{
    Harness harness("cltensor backend=cpu crop=<5,6,70,80>", caps, "ANY");
    EXPECT_EQ(slotsOf(outputsFor(harness, marked(three))), (Slots{{0, "", {}}}));
}

TEST_F(Regions, CountFromTheCornerOfCropMeta)
{
    const Ref<GstBuffer> in = marked({{1, "a", {30, 25, 40, 30}}, {2, "b", {0, 0, 25, 200}}});
    gst_buffer_add_video_meta(in.get(), GST_VIDEO_FRAME_FLAG_NONE, GST_VIDEO_FORMAT_NV12, 200, 120);
    addCropMeta(in, {20, 10, 100, 90});
    caps = videoCaps("NV12", 100, 90);
    Harness harness(element(""), caps, "ANY");
    expectCrops(outputsFor(harness, again(in)),
                {{1, "a", {10, 15, 40, 30}}, {2, "b", {0, 0, 5, 90}}}, kSize, in);
    harness.set("regions", "<<10,15,40,30>>");
    expectCrops(outputsFor(harness, again(in)), {{0, "", {10, 15, 40, 30}}}, kSize, in);
}

// The region holds only a few windows, and so says where every detection lies.
TEST_F(Regions, ComeFromOurAnalyzersBeforeAndAfterCropMeta)
{
    const auto cropped = [](const Ref<GstBuffer> &buffer) {
        Ref<GstBuffer> copy(gst_buffer_copy(buffer.get()));
        gst_buffer_add_video_meta(copy.get(), GST_VIDEO_FRAME_FLAG_NONE, GST_VIDEO_FORMAT_NV12, 200,
                                  120);
        addCropMeta(copy, {24, 16, 120, 100});
        return copy;
    };
    const std::string smaller = videoCaps("NV12", 120, 100);
    const std::string pattern = std::string(g_getenv("CLVIDEO_TEST_DATA")) + "/templates/grey.png";
    for (const std::string &analyzer :
         {std::string("clhogdetect min-height=64 max-height=64 threshold=-100 max-detections=1"),
          "cltemplatematch method=sqdiff template=" + pattern}) {
        Harness before(analyzer + " backend=cpu display=false region=<40,32,48,64>", caps, "ANY");
        Harness after(analyzer + " backend=cpu display=false region=<16,16,48,64>", smaller, "ANY");
        Harness harness(element(""), smaller, "ANY");
        const Slots first = slotsOf(outputsFor(harness, cropped(before.process(again(frame)))));
        ASSERT_EQ(first.size(), 1U) << analyzer;
        EXPECT_EQ(intersection(first[0].box, {16, 16, 48, 64}), first[0].box);
        const Ref<GstBuffer> found = after.process(cropped(frame));
        EXPECT_EQ(slotsOf(outputsFor(harness, again(found))), first);

        // This applies the crop meta. The new one must not bring the old corner back.
        Harness converter("clyuv2rgb backend=cpu", smaller, videoCaps("RGB", 120, 100));
        const Ref<GstBuffer> applied(gst_buffer_copy(converter.process(again(found)).get()));
        if (!gst_buffer_get_video_meta(applied.get()))
            gst_buffer_add_video_meta(applied.get(), GST_VIDEO_FRAME_FLAG_NONE,
                                      GST_VIDEO_FORMAT_RGB, 120, 100);
        addCropMeta(applied, {0, 0, 110, 90});
        Harness last(element(""), videoCaps("RGB", 110, 90), "ANY");
        EXPECT_EQ(slotsOf(outputsFor(last, again(applied))), first);
    }
}

#if CLVIDEO_ANALYTICS
TEST_F(Regions, AnalyticsDetectionsComeBeforeRegionsOfInterest)
{
    const Ref<GstBuffer> in = marked(three);
    GstAnalyticsRelationMeta *meta = gst_buffer_add_analytics_relation_meta(in.get());
    GstAnalyticsMtd entry;
    gst_analytics_relation_meta_add_one_cls_mtd(meta, 1, g_quark_from_string("day"), &entry);
    EXPECT_EQ(slotsFor("", again(in)), three);
    gst_analytics_relation_meta_add_od_mtd(meta, g_quark_from_string("dog"), -5, 9, 30, 40, 1,
                                           &entry);
    gst_analytics_relation_meta_add_od_mtd(meta, 0, 70, 9, 30, 40, 1, &entry);
    Harness harness(element("batch=2"), caps, "ANY");
    expectCrops(outputsFor(harness, again(in)),
                {{1, "dog", {0, 9, 25, 40}}, {2, "", {70, 9, 30, 40}}});
    EXPECT_EQ(slotsFor("labels=<car>", again(in)), Slots());
}
#endif

TEST_F(Regions, TheBatchFollowsDownstreamOrTheTiles)
{
    const auto negotiated = [&](const std::string &properties, const std::string &downstream) {
        return dimensionsOf(Harness("cltensor backend=cpu " + properties, caps, downstream));
    };
    EXPECT_EQ(negotiated("source=regions width=8 height=6", "ANY"), "8:6:3:1");
    EXPECT_EQ(negotiated("source=regions width=8 height=6 batch=5 layout=nhwc", "ANY"), "3:8:6:5");
    EXPECT_EQ(negotiated("source=regions", tensorCaps("3:8:6:7:1:1")), "3:8:6:7:1:1");
    EXPECT_EQ(negotiated("source=tiles", "ANY"), "112:67:3:4");
    EXPECT_EQ(negotiated("source=tiles", tensorCaps("8:6:3")), "8:6:3");
    EXPECT_EQ(negotiated("source=tiles tiles=<20,20> tile-overlap=0", "ANY"), "10:6:3:256");
}

TEST_F(Regions, WhatCannotBeMadeNamesTheCause)
{
    EXPECT_TRUE(oneMessage(errorsFor("source=regions width=8", "ANY"), {"needs a tensor size"}));
    EXPECT_TRUE(oneMessage(errorsFor("batch=2", "ANY"), {"source=frame needs a batch of 1"}));
    EXPECT_TRUE(oneMessage(errorsFor("source=tiles angle=5", "ANY"), {"Put clwarp first"}));
    EXPECT_TRUE(oneMessage(errorsFor("source=tiles batch=3", tensorCaps("8:8:3:2")), {"batch=3"}));
    EXPECT_TRUE(oneMessage(errorsFor("source=tiles", tensorCaps("8:8:3:257")), {"more than 256"}));
    EXPECT_TRUE(oneMessage(errorsFor("source=tiles", tensorCaps("8:8:3:2:2")), {"four lengths"}));
    EXPECT_TRUE(oneMessage(errorsFor("source=tiles", tensorCaps("1024:1024:3:256")), {"2 GiB"}));

    Harness harness("cltensor backend=cpu source=tiles", caps, "ANY");
    harness.process(again(frame));
    harness.set("angle", "5");
    EXPECT_EQ(harness.push(again(frame)), GST_FLOW_NOT_NEGOTIATED);
    EXPECT_TRUE(oneMessage(harness.errors(), {"Put clwarp first"}));
}

TEST_F(Regions, BadListsAreIgnoredWithAWarning)
{
    Harness harness(element("regions=<<1,2,3,4>> tiles=<3,1>"), caps, "ANY");
    for (const auto &[name, value] : {std::pair{"regions", "<1,2,3,4>"},
                                      {"regions", "<<1,2,3>>"},
                                      {"regions", "<<a,b,c,d>>"},
                                      {"regions", "<<1.0,2.0,3.0,1e99>>"},
                                      {"tiles", "<2>"},
                                      {"tiles", "<0,2>"},
                                      {"tiles", "<1.5,2.0>"},
                                      {"tiles", "<33,32>"},
                                      {"labels", "<<a>>"}}) {
        harness.set(name, value);
        EXPECT_TRUE(oneMessage(harness.warnings(), {name, "ignored"})) << value;
    }
    EXPECT_EQ(slotsOf(outputsFor(harness, again(frame))), (Slots{{0, "", {1, 2, 3, 4}}}));
    harness.set("source", "tiles");
    EXPECT_EQ(outputsFor(harness, again(frame)).size(), 1U);
    EXPECT_EQ(dimensionsOf(harness), "36:20:3:3");

    GValue regions = G_VALUE_INIT;
    g_object_get_property(G_OBJECT(harness.element()), "regions",
                          g_value_init(&regions, GST_TYPE_ARRAY));
    EXPECT_EQ(g_value_get_int(gst_value_array_get_value(gst_value_array_get_value(&regions, 0), 3)),
              4);
    g_value_unset(&regions);
}

TEST_F(Regions, AFailedPushGivesTheFrameBack)
{
    Harness harness(element(""), caps, "ANY");
    const Ref<GstPad> source(gst_element_get_static_pad(harness.element(), "src"));
    const gulong probe = gst_pad_add_probe(
        source.get(), GST_PAD_PROBE_TYPE_BUFFER,
        [](GstPad *, GstPadProbeInfo *info, gpointer) {
            gst_buffer_unref(GST_PAD_PROBE_INFO_BUFFER(info));
            GST_PAD_PROBE_INFO_FLOW_RETURN(info) = GST_FLOW_FLUSHING;
            return GST_PAD_PROBE_HANDLED;
        },
        nullptr, nullptr);
    const Ref<GstBuffer> in = marked(three);
    EXPECT_EQ(harness.push(again(in)), GST_FLOW_FLUSHING);
    EXPECT_TRUE(gst_buffer_is_writable(in.get()));
    gst_pad_remove_probe(source.get(), probe);
    expectCrops(outputsFor(harness, again(in)), three);
}

TEST_F(Regions, EachFrameHasOneSetOfSettingsWhileAnotherThreadChangesThem)
{
    Harness harness(element(""), caps, "ANY");
    std::atomic<bool> done{false};
    std::thread changer([&] {
        for (int turn = 0; !done; turn++) {
            harness.set("source", turn % 2 != 0 ? "tiles" : "regions");
            harness.set("batch", std::to_string(turn % 5));
            harness.set("regions", turn % 3 != 0 ? "<>" : "<<1,2,30,40>,<5,6,70,80>>");
            std::this_thread::yield();
        }
    });
    for (int round = 0; round < 100 && !HasFailure(); round++) {
        const Buffers buffers = outputsFor(harness, marked(three));
        const Slots slots = slotsOf(buffers);
        EXPECT_TRUE(slots == three || slots.size() == 2 || slots.size() == 4);
        expectCrops(buffers, slots);
    }
    done = true;
    changer.join();
}

} // namespace
} // namespace clvideo::test
