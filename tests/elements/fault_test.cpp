// SPDX-License-Identifier: LGPL-2.1-or-later
// These tests check that the video continues when the driver fails.
#include "support/fixture.h"

namespace clvideo::test {
namespace {

class Faults : public PathTest {
protected:
    ~Faults() override { recover(); }

    // Unblocks the driver, and waits until the product has released it.
    void recover()
    {
        driver().reset();
        EXPECT_TRUE(driver().awaitIdle());
    }

    // The first frame waits for the device, and runs on it.
    Ref<GstBuffer> offload(Harness &harness)
    {
        harness.set("backend", "opencl");
        Ref<GstBuffer> out = convert(harness);
        harness.set("backend", "offload");
        return out;
    }

    Ref<GstBuffer> convert(Harness &harness)
    {
        const Ref<GstBuffer> in = noise(caps);
        Ref<GstBuffer> out = harness.process(pooledCopy(harness, in));
        EXPECT_EQ(conversionError(in, caps, out, harness.outputCaps()), "");
        return out;
    }

    static void expectTakeOver(Harness &harness, guint64 before, guint64 after, const char *cause)
    {
        const Stats stats = harness.stats();
        EXPECT_TRUE(oneMessage(harness.warnings(), {cause, "CPU"}));
        EXPECT_TRUE(oneMessage({stats.text("reason")}, {cause}));
        EXPECT_EQ(stats["frames-opencl"], before);
        EXPECT_EQ(stats["frames-cpu"], after);
        EXPECT_EQ(stats["frames-dropped"], 0U);
    }

    static void hurry(const Harness &harness)
    {
        g_object_set(harness.element(), "timeout", 100, nullptr);
    }

    const std::string caps = videoCaps("UYVY", 128, 48);
};

TEST_P(Faults, AFailedStartBuildOrAllocationLeavesTheCpuToIt)
{
    for (const auto &[fault, cause] :
         {std::pair{&driver().onStart, "CL_OUT_OF_HOST_MEMORY"},
          {&driver().onBuild, "CL_BUILD_PROGRAM_FAILURE"},
          {&driver().onAllocate, "CL_MEM_OBJECT_ALLOCATION_FAILURE"}}) {
        recover();
        *fault = Fault::Fail;
        Harness harness("clyuv2rgb backend=offload", caps, "video/x-raw");
        guint64 frames = 0;
        until([&] { return ++frames && convert(harness) && harness.stats().settled(); });
        expectTakeOver(harness, 0, frames, cause);
    }
}

TEST_P(Faults, AHungLaunchKeepsItsMemoryAndVideoGoesOn)
{
    std::vector<Ref<GstBuffer>> later;
    std::vector<std::vector<uint8_t>> expected;
    {
        Harness harness("clyuv2rgb backend=offload", caps, "video/x-raw");
        const GstMemory *hung = gst_buffer_peek_memory(offload(harness).get(), 0);
        hurry(harness);
        driver().onLaunch = Fault::Hang;
        for (int frame = 0; frame < 4; frame++) {
            later.push_back(convert(harness));
            expected.push_back(Mapping(later.back().get()).bytes());
            EXPECT_NE(gst_buffer_peek_memory(later.back().get(), 0), hung);
        }
        expectTakeOver(harness, 1, 4, "100 ms");
    }
    // The element stopped while the driver was blocked. Now the kernel finally runs.
    driver().reset();
    until([&] {
        return Harness("clyuv2rgb backend=opencl", caps, "video/x-raw").push(noise(caps)) ==
               GST_FLOW_OK;
    });
    for (size_t frame = 0; frame < later.size(); frame++)
        EXPECT_EQ(Mapping(later[frame].get()).bytes(), expected[frame]);
}

TEST_P(Faults, InAChainOnlyStrandedFramesAreLost)
{
    constexpr guint64 kFrames = 80;
    const Pipeline pipeline("videotestsrc num-buffers=80 ! " + bayerCaps("rggb", 96, 64) +
                            " ! cldebayer name=first backend=opencl ! queue max-size-buffers=4 ! "
                            "clhoggrad name=second backend=opencl ! fakesink name=sink");
    guint64 arrived = 0;
    pipeline.watch("sink", [&](GstBuffer *) {
        // This is early enough for the first element, which runs ahead of the second.
        for (const char *name : {"first", "second"}) {
            if (arrived == 30)
                g_object_set(pipeline.element(name).get(), "backend", 1, "timeout", 1000, nullptr);
        }
        if (++arrived == 49)
            driver().onLaunch = Fault::Hang;
    });
    EXPECT_EQ(pipeline.play(), "");

    const Stats second = pipeline.stats("second");
    EXPECT_EQ(pipeline.stats("first")["frames-dropped"], 0U);
    EXPECT_EQ(arrived + second["frames-dropped"], kFrames);
    EXPECT_EQ(second["frames-opencl"], 49U);
    // The dropped frames are those in the queue, and one on each side of it.
    EXPECT_LE(second["frames-dropped"], 6U);
}

INSTANTIATE_TEST_SUITE_P(On, Faults, testing::Values(Path::Shared, Path::Discrete), pathName);

using DownloadFaults = Faults;

TEST_P(DownloadFaults, AStrandedFrameFailsToMapAndTheCpuTakesOver)
{
    for (const auto &[fault, cause] :
         {std::pair{Fault::Fail, "CL_OUT_OF_RESOURCES"}, {Fault::Hang, "100 ms"}}) {
        recover();
        Harness harness("clyuv2rgb backend=offload", caps, "video/x-raw");
        harness.set("backend", "opencl");
        Ref<GstBuffer> stranded = harness.process(noise(caps));
        harness.set("backend", "offload");
        hurry(harness);
        driver().onRead = fault;
        GstMapInfo info;
        for (int attempt = 0; attempt < 2; attempt++)
            EXPECT_FALSE(gst_buffer_map(stranded.get(), &info, GST_MAP_READ));
        stranded.reset();

        convert(harness);
        convert(harness);
        expectTakeOver(harness, 1, 2, cause);
    }
}

INSTANTIATE_TEST_SUITE_P(On, DownloadFaults, testing::Values(Path::Discrete), pathName);

} // namespace
} // namespace clvideo::test
