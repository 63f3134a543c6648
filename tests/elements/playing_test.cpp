// SPDX-License-Identifier: LGPL-2.1-or-later
// These tests cover what an application may do to an element while it plays.
#include "support/element_cases.h"
#include "support/fixture.h"
#include "support/matches.h"

#include <gst/controller/controller.h>

#include <filesystem>
#include <future>

namespace clvideo::test {
namespace {

using Bytes = std::vector<uint8_t>;

class Playing : public PathTest {
protected:
    static void flushStart(const Harness &harness)
    {
        gst_harness_push_event(harness.get(), gst_event_new_flush_start());
    }

    static void flushStop(Harness &harness)
    {
        harness.nextFrame = 0;
        GstSegment segment;
        gst_segment_init(&segment, GST_FORMAT_TIME);
        gst_harness_push_event(harness.get(), gst_event_new_flush_stop(TRUE));
        gst_harness_push_event(harness.get(), gst_event_new_segment(&segment));
    }

    static std::future<GstFlowReturn> pushLater(Harness &harness, Ref<GstBuffer> buffer)
    {
        return std::async(std::launch::async, [&harness, buffer = std::move(buffer)]() mutable {
            return harness.push(std::move(buffer));
        });
    }

    const std::string yuv = videoCaps("UYVY", 128, 48);
};

TEST_P(Playing, AControlSourceMovesAGainByStreamTime)
{
    const std::string caps = bayerCaps("rggb", 16, 16);
    Harness harness(on("cldebayer"), caps, "video/x-raw,format=RGB");
    GstSegment segment;
    gst_segment_init(&segment, GST_FORMAT_TIME);
    segment.start = 10 * GST_SECOND;
    gst_harness_push_event(harness.get(), gst_event_new_segment(&segment));

    GstControlSource *ramp = gst_interpolation_control_source_new();
    g_object_set(ramp, "mode", GST_INTERPOLATION_MODE_LINEAR, nullptr);
    gst_timed_value_control_source_set(GST_TIMED_VALUE_CONTROL_SOURCE(ramp), 0, 1);
    gst_timed_value_control_source_set(GST_TIMED_VALUE_CONTROL_SOURCE(ramp), 2 * GST_SECOND, 3);
    GstObject *element = GST_OBJECT(harness.element());
    gst_object_add_control_binding(
        element, gst_direct_control_binding_new_absolute(element, "gain-red", ramp));
    gst_object_unref(ramp);

    for (int second = 0; second < 3; second++) {
        Ref<GstBuffer> in = noise(size_t{16} * 16);
        gst_buffer_memset(in.get(), 0, 50, size_t{16} * 16);
        GST_BUFFER_PTS(in.get()) = segment.start + second * GST_SECOND;
        const Bytes pixels = Mapping(harness.process(std::move(in)).get()).bytes();
        EXPECT_EQ(pixels[0], 50 * (second + 1));
        EXPECT_EQ(pixels[1], 50);
    }
    expectFrames(harness, 3);
}

ON_EVERY_PATH(Playing);

// A queue on either side lets a caps query run beside the frames, for as long as it likes.
TEST_P(Playing, ACapsQueryOnAnotherThreadDelaysNoSetting)
{
    const std::string video = videoCaps("GRAY8", 64, 48);
    const std::array<std::array<std::string, 4>, 6> cases = {{
        {"clconvertscale", "video/x-raw,format=RGB", "crop", "<8,8,32,16>"},
        {"clconvertscale", "video/x-raw", "video-direction", "horiz"},
        {"cltensor", "other/tensors", "width", "20"},
        {"cltensor", "other/tensors", "channels", "gray"},
        {"cldebayer", "video/x-raw", "crop", "<8,8,32,16>"},
        {"clhoggrad", "application/x-hog-blocks", "bins", "6"},
    }};
    for (const auto &[element, out, property, value] : cases) {
        SCOPED_TRACE(testing::Message() << element << " " << property);
        const Ref<GstBuffer> frame = noise(video);
        Harness fresh(on(element), "", out);
        fresh.set(property.c_str(), value);
        fresh.setInput(video);
        const Bytes expected = Mapping(fresh.process(again(frame)).get()).bytes();

        Harness harness(on(element), video, out);
        harness.process(again(frame));
        struct Gate {
            std::promise<void> reached;
            std::promise<void> opened;
            std::atomic<bool> used{false};
        } gate;
        const Ref<GstPad> source(gst_element_get_static_pad(harness.element(), "src"));
        const gulong probe = gst_pad_add_probe(
            source.get(), GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM,
            [](GstPad *, GstPadProbeInfo *, gpointer data) {
                if (auto &held = *static_cast<Gate *>(data); !held.used.exchange(true)) {
                    held.reached.set_value();
                    held.opened.get_future().wait();
                }
                return GST_PAD_PROBE_OK;
            },
            &gate, nullptr);
        auto asking = std::async(std::launch::async, [&] {
            return Ref<GstCaps>(gst_pad_peer_query_caps(harness.get()->srcpad, nullptr));
        });
        gate.reached.get_future().wait();

        harness.set(property.c_str(), value);
        EXPECT_EQ(harness.push(again(frame)), GST_FLOW_OK);
        gate.opened.set_value();
        EXPECT_FALSE(gst_caps_is_empty(asking.get().get()));
        gst_pad_remove_probe(source.get(), probe);
        EXPECT_TRUE(Mapping(harness.pull().get()).bytes() == expected);
        expectFrames(fresh, 1);
    }
}

using PlayingOnDevice = Playing;

// The launch stays blocked until the test releases it, so any wait for it would never end.
TEST_P(PlayingOnDevice, ASeekOrAStopLeavesAHeldLaunchBehind)
{
    for (const ElementCase &tested : kElementCases) {
        SCOPED_TRACE(tested.name);
        auto harness = tested.start(on(" timeout=0"), 128, 64);
        const Ref<GstBuffer> in = noise(tested.frameSize(128, 64));
        const Bytes expected =
            Mapping(tested.start("backend=cpu", 128, 64)->process(again(in)).get()).bytes();
        const auto interruptAFrame = [&] {
            driver().onLaunch = Fault::Hang;
            auto pushing = pushLater(*harness, pooledCopy(*harness, in));
            until([] { return driver().hung() > 0; });
            flushStart(*harness);
            EXPECT_EQ(pushing.get(), GST_FLOW_FLUSHING);
        };

        harness->process(again(in));
        interruptAFrame();
        flushStop(*harness);
        driver().release(driver().onLaunch);
        EXPECT_TRUE(Mapping(harness->process(pooledCopy(*harness, in)).get()).bytes() == expected);
        expectFrames(*harness, 2);
        EXPECT_TRUE(harness->warnings().empty());

        interruptAFrame();
        harness.reset();
        EXPECT_EQ(driver().hung(), 1);
        driver().release(driver().onLaunch);
        ASSERT_TRUE(driver().awaitIdle());
    }
}

TEST_P(PlayingOnDevice, ACancelledSearchLaunchesNothingMore)
{
    const std::string caps = videoCaps("BGRx", 1920, 1080);
    Harness harness(on("cltemplatematch timeout=0"), caps, "video/x-raw");
    addTemplate(harness.element(), "noise", noise(videoCaps("BGRx", 128, 128)).get(),
                videoCaps("BGRx", 128, 128));
    auto pushing = pushLater(harness, noise(caps));
    until([&] { return !harness.stats().text("kernel-shape").empty(); });
    driver().onLaunch = Fault::Hang;
    until([] { return driver().hung() > 0; });
    flushStart(harness);
    EXPECT_EQ(pushing.get(), GST_FLOW_FLUSHING);

    const int launches = driver().launches;
    driver().release(driver().onLaunch);
    flushStop(harness);
    harness.set("region", "<0,0,129,129>");
    harness.process(noise(caps));
    // The whole search would take hundreds of launches.
    EXPECT_LT(driver().launches - launches, 40);
    expectFrames(harness, 1);
}

TEST_P(PlayingOnDevice, BranchesThatOnlyReadRunSideBySide)
{
    std::array<std::unique_ptr<Harness>, 3> branches;
    for (size_t index = 0; index < branches.size(); index++) {
        branches[index] = std::make_unique<Harness>(
            index < 2 ? on("clyuv2rgb timeout=0") : "clyuv2rgb backend=cpu", yuv, "video/x-raw");
        branches[index]->process(noise(yuv));
    }
    const Ref<GstBuffer> plain = noise(yuv);
    const Ref<GstBuffer> in = pooledCopy(*branches[0], plain);
    const guint64 uploads = branches[0]->stats()["uploads"];

    driver().onLaunch = Fault::Hang;
    std::array held = {pushLater(*branches[0], again(in)), pushLater(*branches[1], again(in))};
    until([] { return driver().hung() == 2; });
    EXPECT_EQ(branches[2]->push(again(in)), GST_FLOW_OK);
    EXPECT_EQ(Mapping(in.get()).bytes(), Mapping(plain.get()).bytes());

    driver().release(driver().onLaunch);
    for (auto &pushing : held)
        EXPECT_EQ(pushing.get(), GST_FLOW_OK);
    for (const auto &branch : branches)
        EXPECT_EQ(conversionError(plain, yuv, branch->pull(), branch->outputCaps()), "");
    expectFrames(*branches[1], 2);
    EXPECT_EQ(branches[0]->stats()["uploads"] - uploads, discrete() ? 1U : 0U);
}

INSTANTIATE_TEST_SUITE_P(On, PlayingOnDevice, testing::Values(Path::Shared, Path::Discrete),
                         pathName);

using Changes = ElementTest;

// Each query that passes the element changes a property, so every step of negotiation sees a
// change.
TEST_F(Changes, OfCapsPropertiesInMidNegotiationKillNoPipeline)
{
    for (const char *property : {"bins", "cell-size", "signed"}) {
        for (int changes = 1; changes <= 30; changes++) {
            const Pipeline pipeline("videotestsrc num-buffers=40 ! " + videoCaps("GRAY8", 64, 48) +
                                    " ! clhoggrad name=it backend=cpu ! application/x-hog-blocks ! "
                                    "fakesink name=sink");
            const Ref<GstElement> element = pipeline.element("it");
            int done = 0;
            std::function<void()> change = [&] {
                if (done < changes && ++done > 0) {
                    g_object_set(element.get(), property,
                                 g_str_equal(property, "signed") ? done % 2 : 4 + done % 5,
                                 nullptr);
                }
            };
            gst_pad_add_probe(
                Ref<GstPad>(gst_element_get_static_pad(element.get(), "src")).get(),
                GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM,
                [](GstPad *, GstPadProbeInfo *, gpointer call) {
                    (*static_cast<std::function<void()> *>(call))();
                    return GST_PAD_PROBE_OK;
                },
                &change, nullptr);

            Ref<GstCaps> last;
            const Ref<GstPad> sink(
                gst_element_get_static_pad(pipeline.element("sink").get(), "sink"));
            pipeline.watch("sink",
                           [&](GstBuffer *) { last.reset(gst_pad_get_current_caps(sink.get())); });
            ASSERT_EQ(pipeline.play(), "") << property << " " << changes;
            EXPECT_EQ(pipeline.stats("it")["frames-cpu"], 40U);

            // The element must not lose any change either.
            gint wanted = 0;
            g_object_get(element.get(), property, &wanted, nullptr);
            const GValue *field =
                gst_structure_get_value(gst_caps_get_structure(last.get(), 0), property);
            EXPECT_EQ(G_VALUE_HOLDS_INT(field) ? g_value_get_int(field)
                                               : g_value_get_boolean(field),
                      wanted);
        }
    }
}

TEST_F(Changes, OfCapsOnEveryFramePileUpNoThreadsOrMemory)
{
    const auto threads = [] {
        return std::distance(std::filesystem::directory_iterator("/proc/self/task"), {});
    };
    Harness harness("clyuv2rgb device=" + namedDevice(), videoCaps("UYVY", 16, 16), "video/x-raw");
    driver().onBuild = Fault::Hang;
    until([&] { return harness.process(noise(videoCaps("UYVY", 16, 16))) && driver().hung() > 0; });
    const auto threadsBefore = threads();

    for (int frame = 0; frame < 1500; frame++) {
        // The compiler is blocked for the first half of the frames, and free for the second.
        if (frame == 750)
            driver().release(driver().onBuild);
        const std::string caps = videoCaps("UYVY", 16 + 2 * (frame % 50), 16 + frame / 50);
        harness.setInput(caps);
        const Ref<GstBuffer> in = noise(caps);
        ASSERT_EQ(conversionError(in, caps, harness.process(again(in)), harness.outputCaps()), "");
        ASSERT_LE(threads(), threadsBefore + 8);
        ASSERT_LE(driver().references, 100);
    }
    EXPECT_GT(harness.stats()["frames-cpu"], 1500U);
}

TEST_F(Changes, ATrialThatIsCutShortIsCalledALowerBound)
{
    const std::string caps = videoCaps("UYVY", 128, 48);
    Harness("clyuv2rgb backend=opencl", caps, "video/x-raw").process(noise(caps));
    driver().launchMs = 400;
    Harness harness("clyuv2rgb device=" + namedDevice(), caps, "video/x-raw");
    until([&] { return harness.process(noise(caps)) && harness.stats().settled(); });
    EXPECT_EQ(harness.stats()["frames-opencl"], 0U);
    EXPECT_TRUE(oneMessage({harness.stats().text("reason")}, {"lower bound"}));
}

} // namespace
} // namespace clvideo::test
