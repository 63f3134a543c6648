// SPDX-License-Identifier: LGPL-2.1-or-later
// These tests cover what the base class handles: faults, work-groups, counters and unusual input.
#include "opencl/device.h"
#include "support/element_cases.h"
#include "support/fixture.h"

#include <clocale>

namespace clvideo::test {
namespace {

// With this size, a frame is a whole number of pages.
constexpr int kWidth = 128;
constexpr int kHeight = 64;

class EveryElement : public ElementTest,
                     public testing::WithParamInterface<std::tuple<ElementCase, const char *>> {
protected:
    static const ElementCase &tested() { return std::get<0>(GetParam()); }
    static bool discrete() { return g_str_equal(std::get<1>(GetParam()), "discrete"); }

    std::unique_ptr<Harness> start(const std::string &backend, int width = kWidth)
    {
        size_ = tested().frameSize(width, kHeight);
        cpu_ = tested().start("backend=cpu", width, kHeight);
        return tested().start("backend=" + backend, width, kHeight);
    }

    // Runs a frame of noise from the element's pool, and compares it with the CPU path's.
    void check(Harness &harness)
    {
        const Ref<GstBuffer> in = noise(size_);
        const Ref<GstBuffer> out = harness.process(pooledCopy(harness, in));
        EXPECT_TRUE(Mapping(out.get()).bytes() == Mapping(cpu_->process(again(in)).get()).bytes());
    }

    void heal()
    {
        driver().reset();
        ASSERT_TRUE(driver().awaitIdle());
    }

    struct Breakage {
        const char *cause;
        void (*apply)();
    };
    static constexpr std::array<Breakage, 3> kBreakages = {{
        {"CL_OUT_OF_RESOURCES", [] { driver().onLaunch = Fault::Fail; }},
        {"timeout", [] { driver().onLaunch = Fault::Hang; }},
        {"CL_DEVICE_NOT_AVAILABLE", [] { driver().lost = true; }},
    }};

    size_t size_ = 0;
    std::unique_ptr<Harness> cpu_;
    Variable memory_{"GST_CLVIDEO_MEMORY", std::get<1>(GetParam())};
};

TEST_P(EveryElement, AFaultGivesOneWarningAndTheFrameIsRedone)
{
    for (const Breakage &breakage : kBreakages) {
        heal();
        // A frame that is drawn in the driver's own memory is nowhere else, so a hang keeps it.
        const bool losesFrame = tested().draws && g_str_equal(breakage.cause, "timeout") &&
                                opencl::findDevice(opencl::DeviceSelector("")).memory ==
                                    opencl::MemoryStrategy::DriverOwned;
        const auto harness = start("opencl");
        for (int frame = 0; frame < 53; frame++) {
            if (frame == 49) {
                g_object_set(harness->element(), "timeout", 200, nullptr);
                harness->set("backend", "offload");
                breakage.apply();
            }
            if (frame == 49 && losesFrame) {
                EXPECT_EQ(harness->push(pooledCopy(*harness, noise(size_))), GST_FLOW_OK);
                EXPECT_EQ(harness->pull(), nullptr);
            } else {
                check(*harness);
            }
        }
        const Stats stats = harness->stats();
        EXPECT_TRUE(oneMessage(harness->warnings(), {breakage.cause, "CPU"}));
        EXPECT_TRUE(oneMessage({stats.text("reason")}, {breakage.cause}));
        EXPECT_EQ(stats["frames-opencl"], 49U);
        EXPECT_EQ(stats["frames-cpu"], losesFrame ? 3U : 4U);
        EXPECT_EQ(stats["frames-dropped"], losesFrame ? 1U : 0U);
    }
}

TEST_P(EveryElement, UnderOpenClAFaultIsAnError)
{
    for (const Breakage &breakage : kBreakages) {
        heal();
        const auto harness = start("opencl");
        check(*harness);
        g_object_set(harness->element(), "timeout", 100, nullptr);
        breakage.apply();
        EXPECT_EQ(harness->push(noise(size_)), GST_FLOW_ERROR);
        EXPECT_EQ(harness->pull(), nullptr);
        EXPECT_TRUE(oneMessage(harness->errors(), {breakage.cause}));
    }
}

TEST_P(EveryElement, AKernelThatDiffersGetsNoFrame)
{
    driver().wrongWhen = "-D";
    const auto harness = start("offload");
    until([&] {
        check(*harness);
        return harness->stats().settled();
    });
    EXPECT_EQ(harness->stats()["frames-opencl"], 0U);
    EXPECT_TRUE(oneMessage({harness->stats().text("reason")}, {"self-check"}));
    EXPECT_TRUE(oneMessage(harness->warnings(), {"self-check", "CPU"}));

    // The result of the self-check is remembered.
    driver().launches = 0;
    const auto strict = start("opencl");
    EXPECT_EQ(strict->push(noise(size_)), GST_FLOW_ERROR);
    EXPECT_TRUE(oneMessage(strict->errors(), {"self-check"}));
    EXPECT_EQ(driver().launches, 0);
}

// The frame is also too wide to fit in a DSP's local memory at once.
TEST_P(EveryElement, AnyWorkGroupLimitGivesTheSameOutput)
{
    for (const size_t limit : {64, 48, 1}) {
        heal();
        driver().maxWorkGroup = limit;
        const auto harness = start("opencl", 1100);
        check(*harness);
        EXPECT_EQ(harness->stats()["frames-opencl"], 1U);
    }
}

TEST_P(EveryElement, StatsAccountForTheBytesThatMove)
{
    const auto harness = start("opencl");
    for (int frame = 0; frame < 2; frame++)
        check(*harness);
    const Stats before = harness->stats();
    driver().resetCounts();
    constexpr guint64 kFrames = 5;
    for (guint64 frame = 0; frame < kFrames; frame++)
        check(*harness);

    const auto since = [&](const char *name) { return harness->stats()[name] - before[name]; };
    EXPECT_EQ(since("uploads"), discrete() ? kFrames : 0);
    EXPECT_EQ(since("downloads"), discrete() && !tested().detects ? kFrames : 0);
    EXPECT_EQ(since("host-copies"), 0U);
    // An analyzer also sends short lists, and reads what it has found.
    EXPECT_EQ(driver().bytesToDevice / size_, since("uploads"));
    if (!tested().detects) {
        EXPECT_EQ(driver().bytesToHost, since("downloads") * 4 * kWidth * kHeight);
    }
}

TEST_P(EveryElement, CutFramesAreDropped)
{
    const auto harness = start("opencl");
    check(*harness);
    for (const size_t size : {size_t{0}, size_t{100}, size_ - 1})
        harness->push(size == 0 ? Ref<GstBuffer>(gst_buffer_new()) : noise(size));
    // A compositor goes on with the last good picture, and warns only once.
    for (int frame = 0; tested().aggregates && frame < 3; frame++)
        EXPECT_NE(harness->pull(), nullptr);
    EXPECT_EQ(harness->pull(), nullptr);
    check(*harness);
    EXPECT_EQ(harness->stats()["frames-dropped"], 3U);
    EXPECT_EQ(harness->warnings().size(), tested().aggregates ? 1U : 3U);
}

TEST_P(EveryElement, ADecimalCommaChangesNothing)
{
    const Variable locales("LOCPATH", g_getenv("CLVIDEO_TEST_LOCALES"));
    const auto inGerman = [&] {
        std::locale::global(std::locale("de_DE.UTF-8"));
        check(*start("opencl"));
        return *std::localeconv()->decimal_point == ',' && driver().builds > 0 && !HasFailure();
    };
    EXPECT_EXIT(std::_Exit(inGerman() ? 0 : 1), testing::ExitedWithCode(0), "");
}

INSTANTIATE_TEST_SUITE_P(On, EveryElement,
                         testing::Combine(testing::ValuesIn(kElementCases),
                                          testing::Values("shared", "discrete")),
                         [](const auto &each) {
                             return std::get<0>(each.param).name +
                                    std::string(*std::get<1>(each.param) == 's' ? "Shared"
                                                                                : "Discrete");
                         });

} // namespace
} // namespace clvideo::test
