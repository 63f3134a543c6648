// SPDX-License-Identifier: LGPL-2.1-or-later
// These tests use pipelines in the ways that real applications do.
#include "support/element_cases.h"
#include "support/fixture.h"

#include <filesystem>
#include <future>

namespace clvideo::test {
namespace {

using Bytes = std::vector<uint8_t>;

class Endurance : public PathTest {
protected:
    static std::string moving(const std::string &caps, const std::string &more = "")
    {
        return "videotestsrc pattern=zone-plate kx2=20 ky2=20 kt=1 " + more + " ! " + caps + " ! ";
    }

    // Returns every frame that reaches the element named "sink".
    static std::vector<Bytes> framesOf(const Pipeline &pipeline)
    {
        std::vector<Bytes> frames;
        pipeline.watch("sink", [&](GstBuffer *frame) { frames.push_back(Mapping(frame).bytes()); });
        EXPECT_EQ(pipeline.play(), "");
        return frames;
    }

    static void expectPath(const Stats &stats)
    {
        EXPECT_GT(stats[onDevice() ? "frames-opencl" : "frames-cpu"], 0U);
        EXPECT_EQ(stats[onDevice() ? "frames-cpu" : "frames-opencl"], 0U);
    }

    const std::string yuv = videoCaps("NV12", 96, 64);
};

TEST_P(Endurance, FourPipelinesRunWhileAFifthRestarts)
{
    const auto chain = [](const std::string &first, const std::string &second) {
        return moving(bayerCaps("rggb", 96, 64), "num-buffers=60") + first + " ! queue ! " +
               second + " name=it ! video/x-raw ! fakesink name=sink";
    };
    const std::vector<Bytes> alone =
        framesOf(Pipeline(chain("cldebayer backend=cpu", "clhoggrad backend=cpu")));

    std::array<std::future<void>, 4> runs;
    for (std::future<void> &run : runs) {
        run = std::async(std::launch::async, [&] {
            const Pipeline pipeline(chain(on("cldebayer"), on("clhoggrad")));
            EXPECT_TRUE(framesOf(pipeline) == alone);
            expectPath(pipeline.stats("it"));
        });
    }
    const Pipeline restless(onDevice() ? chain("cldebayer backend=offload", "clhoggrad")
                                       : chain(on("cldebayer"), on("clhoggrad")));
    for (std::future<void> &run : runs) {
        do {
            EXPECT_EQ(restless.play(), "");
        } while (run.wait_for(std::chrono::milliseconds(20)) != std::future_status::ready);
    }
}

TEST_P(Endurance, HeldBuffersStarveNobodyAndStayAsTheyWere)
{
    std::vector<std::pair<Ref<GstBuffer>, Ref<GstBuffer>>> samples;
    {
        Harness harness(on("clyuv2rgb"), yuv, "video/x-raw");
        harness.process(noise(yuv));
        harness.set("backend", onDevice() ? "offload" : "cpu");
        driver().memoryCap = 400'000;
        std::vector<Ref<GstBuffer>> upstream;
        for (int frame = 0; frame < 32; frame++) {
            Ref<GstBuffer> in = noise(yuv);
            upstream.push_back(pooledCopy(harness, in));
            samples.emplace_back(std::move(in), harness.process(again(upstream.back())));
            if (upstream.size() > 8)
                upstream.erase(upstream.begin());
        }
        if (onDevice()) {
            EXPECT_GT(harness.stats()["frames-opencl"], 2U);
            EXPECT_TRUE(oneMessage(harness.warnings(), {"ALLOCATION_FAILURE", "CPU"}));
        }
    }
    for (const auto &[in, out] : samples)
        EXPECT_EQ(conversionError(in, yuv, out, videoCaps("BGRx", 96, 64)), "");
}

TEST_P(Endurance, CapsChangeAgainAndAgainInLittleMemory)
{
    driver().memoryCap = 64 << 20;
    const std::array all = {videoCaps("NV12", 1280, 720), videoCaps("UYVY", 640, 480),
                            videoCaps("I420", 321, 241)};
    std::vector<Ref<GstBuffer>> inputs;
    std::vector<Bytes> expected;
    for (const std::string &caps : all) {
        Harness cpu("clyuv2rgb backend=cpu", caps, "video/x-raw");
        expected.push_back(
            Mapping(cpu.process(again(inputs.emplace_back(noise(caps)))).get()).bytes());
    }
    Harness harness(on("clyuv2rgb"), "", "video/x-raw");
    for (guint64 frame = 0; frame < 500; frame++) {
        const size_t kind = frame / 5 % all.size();
        if (frame % 5 == 0)
            harness.setInput(all[kind]);
        Ref<GstBuffer> in = pooledCopy(harness, inputs[kind]);
        GST_BUFFER_OFFSET(in.get()) = frame;
        const Ref<GstBuffer> out = harness.process(std::move(in));
        ASSERT_EQ(GST_BUFFER_OFFSET(out.get()), frame);
        ASSERT_TRUE(Mapping(out.get()).bytes() == expected[kind]) << frame;
    }
    expectFrames(harness, 500);
}

// Runs `change` on the tee's own thread, because a pad linked during a push can lose its caps.
void betweenPushes(GstElement *tee, const std::function<void()> &change)
{
    using Task = std::packaged_task<void()>;
    auto task = std::make_unique<Task>(change);
    const std::future<void> done = task->get_future();
    gst_pad_add_probe(
        Ref<GstPad>(gst_element_get_static_pad(tee, "sink")).get(), GST_PAD_PROBE_TYPE_BUFFER,
        [](GstPad *, GstPadProbeInfo *, gpointer data) {
            (*static_cast<Task *>(data))();
            return GST_PAD_PROBE_REMOVE;
        },
        task.release(), [](gpointer data) { delete static_cast<Task *>(data); });
    until([&] { return done.wait_for(std::chrono::seconds(1)) == std::future_status::ready; });
}

TEST_P(Endurance, ABranchThatDrawsComesAndGoes)
{
    const std::string source = "videotestsrc pattern=circular ";
    const Bytes clean = framesOf(Pipeline(source + "num-buffers=1 ! " + yuv +
                                          " ! clyuv2rgb backend=cpu ! fakesink name=sink"))[0];
    guint64 next = 0;
    std::atomic<int> drawn{0};
    const Pipeline pipeline(source + " ! " + yuv + " ! " + on("clyuv2rgb name=it") +
                            " ! tee name=tee ! queue max-size-buffers=2 ! fakesink name=sink");
    pipeline.watch("sink", [&](GstBuffer *frame) {
        EXPECT_EQ(GST_BUFFER_OFFSET(frame), next++);
        EXPECT_TRUE(Mapping(frame).bytes() == clean);
    });
    gst_element_set_state(pipeline.get(), GST_STATE_PLAYING);

    GstElement *branch = gst_parse_bin_from_description(("queue max-size-buffers=2 ! " +
                                                         on("cltemplatematch name=matcher") +
                                                         " ! fakesink name=boxes async=false")
                                                            .c_str(),
                                                        TRUE, nullptr);
    gst_element_set_locked_state(branch, TRUE);
    gst_bin_add(GST_BIN(pipeline.get()), branch);
    addTemplateIfNeeded(pipeline.element("matcher").get());
    pipeline.watch("boxes", [&](GstBuffer *frame) { drawn += Mapping(frame).bytes() != clean; });

    const Ref<GstElement> tee = pipeline.element("tee");
    const Ref<GstPad> entrance(gst_element_get_static_pad(branch, "sink"));
    for (int round = 0; round < 100 && !HasFailure(); round++) {
        drawn = 0;
        gst_element_set_state(branch, GST_STATE_PLAYING);
        Ref<GstPad> pad;
        betweenPushes(tee.get(), [&] {
            pad.reset(gst_element_request_pad(
                tee.get(), gst_element_get_pad_template(tee.get(), "src_%u"), nullptr, nullptr));
            gst_pad_link(pad.get(), entrance.get());
        });
        until([&] { return drawn > 0; });
        betweenPushes(tee.get(), [&] { gst_element_release_request_pad(tee.get(), pad.get()); });
        gst_element_set_state(branch, GST_STATE_NULL);
    }
    expectPath(pipeline.stats("it"));
}

TEST_P(Endurance, HitsInOneBranchAllocateNoFramesOnceWarm)
{
    const Pipeline pipeline(moving(yuv, "num-buffers=60") + on("clyuv2rgb name=it") +
                            " ! tee name=tee ! " +
                            on("cltemplatematch name=matcher display=false") +
                            " ! fakesink async=false tee. ! fakesink name=sink async=false");
    addTemplateIfNeeded(pipeline.element("matcher").get());
    int fresh = 0;
    pipeline.watch("sink", [&](GstBuffer *frame) {
        GstMiniObject *memory = GST_MINI_OBJECT(gst_buffer_peek_memory(frame, 0));
        const GQuark seen = g_quark_from_static_string("seen");
        fresh += !gst_mini_object_get_qdata(memory, seen);
        gst_mini_object_set_qdata(memory, seen, memory, nullptr);
        if (GST_BUFFER_OFFSET(frame) == 10)
            fresh = 0;
    });
    EXPECT_EQ(pipeline.play(), "");
    EXPECT_EQ(fresh, 0);
    expectPath(pipeline.stats("matcher"));
}

TEST_P(Endurance, NoStaleFrameFollowsASeek)
{
    const std::vector<Bytes> expected = framesOf(
        Pipeline(moving(yuv, "num-buffers=40") + "clyuv2rgb backend=cpu ! fakesink name=sink"));
    const Pipeline pipeline(moving(yuv) + on("clyuv2rgb name=it") +
                            " ! queue max-size-buffers=3 ! appsink name=sink sync=false "
                            "max-buffers=1");
    for (int round = 0; round < 500 && !HasFailure(); round++) {
        const bool playing = round / 25 % 2 != 0;
        if (round % 25 == 0) {
            gst_element_set_state(pipeline.get(), playing ? GST_STATE_PLAYING : GST_STATE_PAUSED);
            if (round == 0)
                gst_element_get_state(pipeline.get(), nullptr, nullptr, GST_CLOCK_TIME_NONE);
        }
        const int target = random.between(0, 39);
        ASSERT_TRUE(gst_element_seek_simple(pipeline.get(), GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH,
                                            gst_util_uint64_scale_ceil(target, GST_SECOND, 30)));
        gst_element_get_state(pipeline.get(), nullptr, nullptr, GST_CLOCK_TIME_NONE);
        GstSample *pulled = nullptr;
        g_signal_emit_by_name(pipeline.element("sink").get(),
                              playing ? "pull-sample" : "pull-preroll", &pulled);
        const Ref<GstSample> sample(pulled);
        ASSERT_NE(sample, nullptr);
        EXPECT_TRUE(Mapping(gst_sample_get_buffer(pulled)).bytes() == expected[target]) << round;
    }
    expectPath(pipeline.stats("it"));
}

ON_EVERY_PATH(Endurance);

using Leaks = ElementTest;

// This runs in its own process because it needs the leaks tracer, whose warning would be fatal.
TEST_F(Leaks, FiveHundredCyclesLeaveNoMoreThanTen)
{
    const Variable tracers("GST_TRACERS", "leaks");
    const auto census = [] {
        const auto entries = [](const char *folder) {
            return std::distance(std::filesystem::directory_iterator(folder), {});
        };
        driver().awaitIdle();
        return std::tuple(driver().references.load(), entries("/proc/self/fd"),
                          entries("/proc/self/task"));
    };
    const auto cycle = [](int round) {
        const std::string backend =
            std::string(" backend=") + std::array{"opencl", "auto", "offload", "cpu"}[round % 4];
        const Pipeline pipeline("videotestsrc num-buffers=3 ! " + videoCaps("NV12", 96, 64) +
                                " ! clyuv2rgb name=it" + backend + " ! queue ! clhoggrad" +
                                backend + " ! fakesink");
        EXPECT_EQ(pipeline.play(), "");
        EXPECT_TRUE(round % 4 != 0 || pipeline.stats("it")["frames-opencl"] == 3);
    };
    const auto run = [&] {
        // GStreamer's idle threads would otherwise change the thread count at any time.
        g_thread_pool_set_max_unused_threads(0);
        for (int round = 0; round < 10; round++)
            cycle(round);
        const auto early = census();
        for (int round = 10; round < 500; round++)
            cycle(round);
        until([&] { return census() <= early; });
        const bool traced =
            gst_registry_check_feature_version(gst_registry_get(), "leaks", 1, 0, 0);
        gst_deinit();
        return traced && !HasFailure();
    };
    EXPECT_EXIT(std::_Exit(run() ? 0 : 1), testing::ExitedWithCode(0), "");
}

} // namespace
} // namespace clvideo::test
