// SPDX-License-Identifier: LGPL-2.1-or-later
// These tests cover the properties that every element has, and the choice of backend.
#include "support/fixture.h"

#include <dlfcn.h>

namespace clvideo::test {
namespace {

class BackendChoice : public ElementTest {
protected:
    // Converts a frame, checks it, and returns the backend that did it.
    std::string convert(Harness &harness)
    {
        const Ref<GstBuffer> in = noise(caps);
        const Ref<GstBuffer> out = harness.process(pooledCopy(harness, in));
        EXPECT_EQ(conversionError(in, caps, out, harness.outputCaps()), "");
        return harness.stats().text("backend");
    }

    std::string settle(Harness &harness)
    {
        until([&] { return !convert(harness).empty() && harness.stats().settled(); });
        return harness.stats().text("backend");
    }

    const std::string caps = videoCaps("UYVY", 128, 48);
};

TEST_F(BackendChoice, DefaultsAreAsDocumented)
{
    const Harness harness("clyuv2rgb", "", "ANY");
    for (const auto &[name, expected] : {std::pair{"n-threads", 0U},
                                         {"timeout", 2000U},
                                         {"qos", 1U},
                                         {"backend", 0U},
                                         {"chroma-resampler", 0U}}) {
        guint value = 99;
        g_object_get(harness.element(), name, &value, nullptr);
        EXPECT_EQ(value, expected) << name;
    }
    for (const char *name : {"frames-cpu", "frames-opencl", "frames-dropped", "uploads",
                             "downloads", "host-copies", "imports"})
        EXPECT_EQ(harness.stats()[name], 0U) << name;
}

TEST_F(BackendChoice, ChangesFromTheNextFrame)
{
    for (const char *memory : {"shared", "discrete"}) {
        const Variable strategy("GST_CLVIDEO_MEMORY", memory);
        Harness harness("clyuv2rgb", caps, "video/x-raw");
        for (const auto &[backend, ran] : {std::pair{"cpu", "cpu"},
                                           {"opencl", "opencl"},
                                           {"cpu", "cpu"},
                                           {"offload", "opencl"}}) {
            harness.set("backend", backend);
            const int launches = driver().launches;
            EXPECT_EQ(convert(harness), ran);
            EXPECT_EQ(driver().launches > launches, std::string(ran) == "opencl");
        }
    }
}

TEST_F(BackendChoice, WithNoDriverOnlyOpenClIsAnError)
{
    const Variable device("GST_CLVIDEO_DEVICE", namedDevice());
    driver().hidePlatforms = true;
    for (const char *backend : {"auto", "offload"}) {
        Harness harness(std::string("clyuv2rgb backend=") + backend, caps, "video/x-raw");
        EXPECT_EQ(settle(harness), "cpu");
        EXPECT_TRUE(oneMessage({harness.stats().text("reason")}, {"No OpenCL device"}));
        EXPECT_TRUE(harness.warnings().empty());
    }
    Harness harness("clyuv2rgb backend=opencl", caps, "video/x-raw");
    EXPECT_EQ(harness.push(noise(caps)), GST_FLOW_ERROR);
    EXPECT_TRUE(oneMessage(harness.errors(), {"No OpenCL device", "Install", "clinfo"}));
}

// This runs in its own process, because the ICD loader looks for drivers only once.
TEST_F(BackendChoice, WorksWithAnEmptyLoader)
{
    const Variable vendors("OCL_ICD_VENDORS", g_getenv("CLVIDEO_TEST_LOCALES"));
    const auto check = [&] {
        Harness harness("clyuv2rgb backend=offload", caps, "video/x-raw");
        return settle(harness) == "cpu" && !HasFailure();
    };
    EXPECT_EXIT(std::_Exit(check() ? 0 : 1), testing::ExitedWithCode(0), "");
}

TEST_F(BackendChoice, AnAcceleratorAloneIsChosen)
{
    driver().identity = identityNamed("c66x");
    Harness harness("clyuv2rgb backend=offload", caps, "video/x-raw");
    EXPECT_EQ(settle(harness), "opencl");
    EXPECT_EQ(harness.stats().text("profile"), "c66x");
    EXPECT_EQ(harness.stats().text("kernel-shape"), "dsp");
}

// This runs in its own process, because the library stays loaded.
TEST_F(BackendChoice, TisDriverIsNotStartedWithoutCmem)
{
    const auto check = [&] {
        dlopen(g_getenv("CLVIDEO_TEST_TI_LIBRARY"), RTLD_NOW | RTLD_GLOBAL);
        const Variable noProbe("GST_CLVIDEO_PROBE", "/dev/null");
        Harness harness("clyuv2rgb", caps, "video/x-raw");
        return settle(harness) == "cpu" && oneMessage(harness.warnings(), {"CMEM", "CPU"}) &&
               driver().platformQueries == 0;
    };
    EXPECT_EXIT(std::_Exit(check() ? 0 : 1), testing::ExitedWithCode(0), "");
}

TEST_F(BackendChoice, AMistakenSettingIsNamed)
{
    Harness harness("clyuv2rgb backend=offload device=\"no such; `thing`\"", caps, "video/x-raw");
    EXPECT_EQ(settle(harness), "cpu");
    EXPECT_EQ(convert(harness), "cpu");
    EXPECT_TRUE(oneMessage(harness.warnings(), {"no such; `thing`", "0:0"}));

    const Variable strategy("GST_CLVIDEO_MEMORY", "sharde");
    Harness strict("clyuv2rgb backend=opencl", caps, "video/x-raw");
    EXPECT_EQ(strict.push(noise(caps)), GST_FLOW_ERROR);
    EXPECT_TRUE(oneMessage(strict.errors(), {"GST_CLVIDEO_MEMORY", "sharde"}));
}

TEST_F(BackendChoice, DeviceDoesNotChangeWhilePlaying)
{
    Harness harness("clyuv2rgb device=cpu", caps, "video/x-raw");
    g_object_set(harness.element(), "device", "gpu", nullptr);
    gchar *device = nullptr;
    g_object_get(harness.element(), "device", &device, nullptr);
    EXPECT_STREQ(Ref<gchar>(device).get(), "cpu");
    EXPECT_TRUE(oneMessage(harness.warnings(), {"device", "READY"}));
}

TEST_F(BackendChoice, AFrameTooLargeForTheDeviceRunsOnTheCpu)
{
    driver().maxAllocation = 20480;
    Harness harness("clyuv2rgb backend=offload", caps, "video/x-raw");
    EXPECT_EQ(settle(harness), "cpu");
    EXPECT_TRUE(oneMessage({harness.stats().text("reason")}, {"largest allocation"}));

    const std::string small = videoCaps("UYVY", 32, 32);
    harness.setInput(small);
    until([&] { return harness.process(noise(small)) && harness.stats()["frames-opencl"] > 0; });

    Harness strict("clyuv2rgb backend=opencl", caps, "video/x-raw");
    EXPECT_EQ(strict.push(noise(caps)), GST_FLOW_ERROR);
    EXPECT_TRUE(oneMessage(strict.errors(), {"largest allocation"}));
}

TEST_F(BackendChoice, ThreadCountChangesNoByte)
{
    const std::string large = videoCaps("NV12", 1918, 1078);
    const Ref<GstBuffer> in = noise(large);
    Harness harness("clyuv2rgb backend=cpu n-threads=1 chroma-resampler=linear", large,
                    "video/x-raw");
    const std::vector<uint8_t> expected = Mapping(harness.process(again(in)).get()).bytes();
    for (const guint threads : {0U, 2U, 7U, G_MAXUINT}) {
        harness.process(noise(large));
        g_object_set(harness.element(), "n-threads", threads, nullptr);
        EXPECT_TRUE(Mapping(harness.process(again(in)).get()).bytes() == expected) << threads;
    }
}

TEST_F(BackendChoice, CountsStartAgainWithEachRun)
{
    const Pipeline pipeline("videotestsrc num-buffers=3 ! " + caps +
                            " ! clyuv2rgb name=it backend=opencl ! fakesink");
    for (int run = 0; run < 2; run++) {
        ASSERT_EQ(pipeline.play(), "");
        EXPECT_EQ(pipeline.stats("it")["frames-opencl"], 3U);
    }
}

} // namespace
} // namespace clvideo::test
