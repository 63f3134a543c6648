// SPDX-License-Identifier: LGPL-2.1-or-later
// Ordinary events must not throw. The linker sends every throw in this program through a counter.
#include "elements/features.h"
#include "support/element_cases.h"
#include "support/fixture.h"

#include <future>

namespace {
std::atomic<int> throws{0};
}

extern "C" {
[[noreturn]] void __real___cxa_throw(void *object, void *type, void (*destroy)(void *));
[[noreturn]] void __wrap___cxa_throw(void *object, void *type, void (*destroy)(void *))
{
    throws++;
    __real___cxa_throw(object, type, destroy);
}
}

namespace clvideo::test {
namespace {

class NoThrow : public PathTest {
protected:
    static void SetUpTestSuite() { registerFeatures(nullptr); }
    NoThrow() { throws = 0; }
};

TEST_P(NoThrow, TheCounterSeesARealError)
{
    Harness harness(on("cldebayer"), bayerCaps("rggb", 64, 64),
                    "video/x-raw,format=RGB,colorimetry=bt709");
    EXPECT_EQ(harness.push(noise(size_t{64} * 64)), GST_FLOW_NOT_NEGOTIATED);
    EXPECT_GT(throws, 0);
}

TEST_P(NoThrow, ForAShortBufferOrAFlushInMidFrame)
{
    for (const ElementCase &tested : kElementCases) {
        const auto harness = tested.start(on(""), 128, 64);
        const Ref<GstBuffer> frame = noise(tested.frameSize(128, 64));
        harness->process(again(frame));
        harness->push(noise(100));
        EXPECT_TRUE(oneMessage(harness->warnings(), {"100 bytes"}));
        expectFrames(*harness, tested.aggregates ? 2 : 1);

        auto pushing = std::async(std::launch::async, [&] {
            GstFlowReturn flow = GST_FLOW_OK;
            while (flow == GST_FLOW_OK) {
                flow = harness->push(again(frame));
                harness->pull();
            }
            return flow;
        });
        until(
            [&] { return harness->stats()["frames-cpu"] + harness->stats()["frames-opencl"] > 2; });
        gst_harness_push_event(harness->get(), gst_event_new_flush_start());
        EXPECT_EQ(pushing.get(), GST_FLOW_FLUSHING);
    }
    EXPECT_TRUE(driver().awaitIdle());
    EXPECT_EQ(throws, 0);
}

ON_EVERY_PATH(NoThrow);

using NoThrowOnDevice = NoThrow;

TEST_P(NoThrowOnDevice, ForAStopDuringABuild)
{
    const std::string caps = videoCaps("NV12", 64, 64);
    driver().onBuild = Fault::Hang;
    {
        Harness harness(on("clyuv2rgb"), caps, "video/x-raw");
        auto pushing = std::async(std::launch::async, [&] { return harness.push(noise(caps)); });
        until([] { return driver().hung() > 0; });
        gst_harness_push_event(harness.get(), gst_event_new_flush_start());
        EXPECT_EQ(pushing.get(), GST_FLOW_FLUSHING);
    }
    driver().release(driver().onBuild);
    EXPECT_TRUE(driver().awaitIdle());
    EXPECT_EQ(throws, 0);
}

INSTANTIATE_TEST_SUITE_P(On, NoThrowOnDevice, testing::Values(Path::Shared), pathName);

} // namespace
} // namespace clvideo::test
