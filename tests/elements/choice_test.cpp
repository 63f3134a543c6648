// SPDX-License-Identifier: LGPL-2.1-or-later
// These tests check that OpenCL's start-up and trials never delay the video.
#include "support/fixture.h"

#include <thread>

namespace clvideo::test {
namespace {

class Background : public ElementTest {
protected:
    std::unique_ptr<Harness> start(const std::string &backend, bool live = false) const
    {
        auto harness = std::make_unique<Harness>("clyuv2rgb backend=" + backend, caps, rgb);
        harness->setLive(live);
        return harness;
    }

    // Converts a frame, and returns the backend that converted it.
    std::string convert(Harness &harness)
    {
        const Ref<GstBuffer> in = noise(caps);
        Ref<GstBuffer> copy = pooledCopy(harness, in);
        GST_BUFFER_OFFSET(copy.get()) = ++frames;
        const Ref<GstBuffer> out = harness.process(std::move(copy));
        EXPECT_EQ(GST_BUFFER_OFFSET(out.get()), frames);
        EXPECT_EQ(conversionError(in, caps, out, harness.outputCaps()), "");
        return harness.stats().text("backend");
    }

    std::string settle(Harness &harness)
    {
        until([&] { return !convert(harness).empty() && harness.stats().settled(); });
        return harness.stats().text("backend");
    }

    std::string caps = videoCaps("UYVY", 128, 48);
    const std::string rgb = "video/x-raw";
    guint64 frames = 0;
    const Variable device{"GST_CLVIDEO_DEVICE", namedDevice()};
};

// The driver stays blocked until the test releases it, so any wait for it would never end.
TEST_F(Background, VideoRunsAndStopsWhileTheDriverStartsOrCompiles)
{
    for (std::atomic<Fault> *stage : {&driver().onStart, &driver().onBuild}) {
        for (const char *backend : {"auto", "offload"}) {
            *stage = Fault::Hang;
            const auto harness = start(backend, true);
            until([&] { return convert(*harness) != "cpu" || driver().hung() > 0; });
            EXPECT_EQ(convert(*harness), "cpu");
            EXPECT_TRUE(oneMessage({harness->stats().text("reason")}, {"background"}));
        }
        driver().release(*stage);
        ASSERT_TRUE(driver().awaitIdle());
    }
}

TEST_F(Background, ARestartJoinsTheBuildAndTheSwitchLosesNothing)
{
    driver().onBuild = Fault::Hang;
    auto harness = start("offload");
    until([&] { return convert(*harness) != "cpu" || driver().hung() > 0; });
    harness = start("offload");
    frames = 0;
    EXPECT_EQ(convert(*harness), "cpu");
    until([&] { return !harness->stats().text("device").empty(); });

    driver().release(driver().onBuild);
    EXPECT_EQ(settle(*harness), "opencl");
    EXPECT_EQ(driver().builds, 1);
    EXPECT_EQ(harness->stats()["frames-cpu"] + harness->stats()["frames-opencl"], frames);
    EXPECT_TRUE(harness->warnings().empty());
}

TEST_F(Background, StoppingDoesNotWaitForSomeoneElsesBuild)
{
    auto running = start("opencl");
    convert(*running);
    driver().onBuild = Fault::Hang;
    const Pipeline waiting("videotestsrc ! " + videoCaps("NV12", 64, 48) +
                           " ! clyuv2rgb backend=opencl ! fakesink");
    gst_element_set_state(waiting.get(), GST_STATE_PLAYING);
    until([&] { return convert(*running) != "opencl" || driver().hung() > 0; });

    running.reset();
    EXPECT_EQ(gst_element_set_state(waiting.get(), GST_STATE_NULL), GST_STATE_CHANGE_SUCCESS);
    EXPECT_EQ(driver().hung(), 1);
}

TEST_F(Background, TheProcessExitsCleanlyDuringABuild)
{
    const Variable coldDriver("POCL_KERNEL_CACHE", "0");
    for (const int round : {0, 1, 4, 9}) {
        const auto leave = [&] {
            static_cast<void>(
                std::atexit([] { std::this_thread::sleep_for(std::chrono::milliseconds(100)); }));
            {
                const Variable cacheVariable("GST_CLVIDEO_CACHE_DIR", "/dev/null/nowhere");
                const auto harness = start("auto");
                convert(*harness);
                until(
                    [&] { return (round == 0 ? driver().platformQueries : driver().builds) > 0; });
                std::this_thread::sleep_for(std::chrono::milliseconds(20 * round));
            }
            std::exit(driver().references > 0 || round > 1 ? 0 : 1);
        };
        EXPECT_EXIT(leave(), testing::ExitedWithCode(0), "") << round;
    }
}

TEST_F(Background, ASlowDeviceNeverGetsALiveFrame)
{
    convert(*start("opencl"));
    driver().launchMs = 452;
    for (const auto &[backend, why] :
         {std::pair{"auto", "on the CPU, and"}, {"offload", "cannot safely keep up"}}) {
        const auto harness = start(backend, true);
        EXPECT_EQ(settle(*harness), "cpu");
        const Stats stats = harness->stats();
        EXPECT_EQ(stats["frames-opencl"], 0U);
        EXPECT_EQ(stats["uploads"] + stats["downloads"] + stats["host-copies"], 0U);
        EXPECT_GE(stats["opencl-time"], 452 * GST_MSECOND);
        EXPECT_GT(stats["cpu-time"], 0U);
        EXPECT_TRUE(oneMessage({stats.text("reason")}, {why}));
        EXPECT_TRUE(harness->warnings().empty());
    }
    // A file has no frame rate to keep up with.
    EXPECT_EQ(settle(*start("offload")), "opencl");
}

TEST_F(Background, OffloadLeavesADeviceThatFallsBehind)
{
    caps.replace(caps.find("30/1"), 4, "4/1");
    const auto harness = start("offload", true);
    until([&] { return convert(*harness) == "opencl"; });
    EXPECT_TRUE(oneMessage({harness->stats().text("reason")}, {"keeps up", "250 ms"}));
    driver().launchMs = 300;
    until([&] { return convert(*harness) == "cpu"; });
    EXPECT_TRUE(harness->warnings().empty());
}

TEST_F(Background, AHungTrialIsOneWarning)
{
    const auto harness = start("opencl");
    convert(*harness);
    g_object_set(harness->element(), "timeout", 100, nullptr);
    harness->set("backend", "cpu");
    convert(*harness);
    driver().launchMs = 400;
    harness->set("backend", "auto");
    EXPECT_EQ(settle(*harness), "cpu");
    EXPECT_TRUE(oneMessage(harness->warnings(), {"timeout", "CPU"}));
    EXPECT_EQ(harness->stats()["frames-opencl"], 1U);
}

TEST_F(Background, AShapeThatOutlastsTheTimeoutHarmsNoStream)
{
    caps = videoCaps("UYVY", 320, 240);
    driver().slowWhen = "-DLANES=8 ";
    driver().identity = identityNamed("mali");
    driver().launchMs = 1200;
    const auto harness = start("opencl timeout=1000");
    EXPECT_EQ(settle(*harness), "opencl");
    EXPECT_EQ(harness->stats().text("kernel-shape"), "small-gpu");
    EXPECT_TRUE(harness->warnings().empty());
}

TEST_F(Background, SettingTheSameValueAgainChangesNothing)
{
    const auto harness = start("offload");
    EXPECT_EQ(settle(*harness), "opencl");
    harness->set("chroma-resampler", "nearest");
    EXPECT_EQ(convert(*harness), "opencl");
}

TEST_F(Background, AnotherShapeStandsInForOneThatDiffers)
{
    driver().identity = identityNamed("c66x");
    driver().wrongWhen = "-DDSP=1";
    const auto harness = start("opencl");
    EXPECT_EQ(convert(*harness), "opencl");
    EXPECT_EQ(harness->stats().text("kernel-shape"), "row-loop");
}

TEST_F(Background, TheFastestShapeWinsAndIsRemembered)
{
    caps = videoCaps("UYVY", 320, 240);
    for (int run = 0; run < 2; run++) {
        driver().reset();
        driver().identity = identityNamed("mali");
        driver().slowWhen = "-DLANES=1 ";
        driver().launchMs = 20;
        {
            const auto harness = start("opencl");
            convert(*harness);
            EXPECT_EQ(harness->stats().text("kernel-shape").substr(0, 5), run ? "large" : "small");
            EXPECT_EQ(settle(*harness), "opencl");
            EXPECT_EQ(harness->stats().text("kernel-shape").substr(0, 9), "large-gpu");
            EXPECT_EQ(harness->stats()["frames-cpu"], 0U);
        }
        EXPECT_EQ(driver().compiled(), run ? 0 : 2);
        ASSERT_TRUE(driver().awaitIdle());
    }
}

} // namespace
} // namespace clvideo::test
