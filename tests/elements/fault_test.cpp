// SPDX-License-Identifier: LGPL-2.1-or-later
// Video outlives a faulty driver.
#include "support/fixture.h"

#include <thread>

namespace clvideo::test {
namespace {

class Faults : public PathTest {
protected:
    ~Faults() override { recover(); }

    // Lets the driver go on, and waits until the device can be used again.
    void recover()
    {
        driver().reset();
        for (int attempt = 0; attempt < 1000; attempt++) {
            Harness probe("clyuv2rgb backend=opencl", caps, "video/x-raw");
            if (probe.push(noise(caps)) == GST_FLOW_OK)
                return;
            std::this_thread::sleep_for(std::chrono::milliseconds(10));
        }
        ADD_FAILURE() << "the device stays unusable";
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

TEST_P(Faults, AFailedBuildOrAllocationLeavesTheCpuToIt)
{
    for (const auto &[fault, cause] :
         {std::pair{&driver().onBuild, "CL_BUILD_PROGRAM_FAILURE"},
          {&driver().onAllocate, "CL_MEM_OBJECT_ALLOCATION_FAILURE"}}) {
        driver().reset();
        *fault = Fault::Fail;
        Harness harness("clyuv2rgb backend=offload", caps, "video/x-raw");
        convert(harness);
        convert(harness);
        expectTakeOver(harness, 0, 2, cause);
    }
}

TEST_P(Faults, AFailedLaunchIsRedoneOnTheCpu)
{
    Harness harness("clyuv2rgb backend=offload", caps, "video/x-raw");
    convert(harness);
    driver().onLaunch = Fault::Fail;
    convert(harness);
    convert(harness);
    expectTakeOver(harness, 1, 2, "CL_OUT_OF_RESOURCES");
}

TEST_P(Faults, AHungLaunchKeepsItsMemoryAndVideoGoesOn)
{
    std::vector<Ref<GstBuffer>> later;
    std::vector<std::vector<uint8_t>> expected;
    {
        Harness harness("clyuv2rgb backend=offload", caps, "video/x-raw");
        const GstMemory *hung = gst_buffer_peek_memory(convert(harness).get(), 0);
        hurry(harness);
        driver().onLaunch = Fault::Hang;
        for (int frame = 0; frame < 4; frame++) {
            later.push_back(convert(harness));
            expected.push_back(Mapping(later.back().get()).bytes());
            EXPECT_NE(gst_buffer_peek_memory(later.back().get(), 0), hung);
        }
        expectTakeOver(harness, 1, 4, "100 ms");
    }
    // The element stopped with the driver still stuck. Now the kernel runs after all.
    recover();
    for (size_t frame = 0; frame < later.size(); frame++)
        EXPECT_EQ(Mapping(later[frame].get()).bytes(), expected[frame]);
}

TEST_P(Faults, UnderOpenClAFaultIsAnError)
{
    for (const auto &[fault, cause] :
         {std::pair{Fault::Fail, "CL_OUT_OF_RESOURCES"}, {Fault::Hang, "timeout"}}) {
        driver().reset();
        Harness harness("clyuv2rgb backend=opencl", caps, "video/x-raw");
        convert(harness);
        hurry(harness);
        driver().onLaunch = fault;
        EXPECT_EQ(harness.push(noise(caps)), GST_FLOW_ERROR);
        EXPECT_EQ(harness.pull(), nullptr);
        EXPECT_TRUE(oneMessage(harness.errors(), {cause}));
    }
}

INSTANTIATE_TEST_SUITE_P(On, Faults, testing::Values(Path::Shared, Path::Discrete), pathName);

using DownloadFaults = Faults;

TEST_P(DownloadFaults, AStrandedFrameFailsToMapAndTheCpuTakesOver)
{
    for (const auto &[fault, cause] :
         {std::pair{Fault::Fail, "CL_OUT_OF_RESOURCES"}, {Fault::Hang, "100 ms"}}) {
        driver().reset();
        Harness harness("clyuv2rgb backend=offload", caps, "video/x-raw");
        Ref<GstBuffer> stranded = harness.process(noise(caps));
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
