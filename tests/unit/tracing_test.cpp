// SPDX-License-Identifier: LGPL-2.1-or-later
// These tests check what the tracer's listener receives from the elements and the driver.
#include "base/trace.h"
#include "elements/features.h"
#include "support/fixture.h"

namespace clvideo::test {
namespace {

class Recorder final : public trace::Listener {
public:
    void frame(const trace::Label &label, bool onDevice, const trace::Stages &stages,
               trace::Duration total) override
    {
        frames.push_back({label.timestamp, onDevice, stages, total});
    }
    void fetch(const trace::Label &label, bool moved, trace::Duration /*time*/) override
    {
        (moved ? downloads : maps).push_back(label.timestamp);
    }

    struct Frame {
        uint64_t timestamp;
        bool onDevice;
        trace::Stages stages;
        trace::Duration total;
    };
    std::vector<Frame> frames;
    std::vector<uint64_t> downloads;
    std::vector<uint64_t> maps;
};

class Tracing : public PathTest {
protected:
    // The listener reaches only the elements that are linked into this program.
    static void SetUpTestSuite() { registerFeatures(nullptr); }
    ~Tracing() override { trace::listen(nullptr); }

    Ref<GstBuffer> convert(Harness &harness, GstClockTime timestamp)
    {
        Ref<GstBuffer> in = pooledCopy(harness, noise(caps));
        GST_BUFFER_PTS(in.get()) = timestamp;
        return harness.process(std::move(in));
    }

    const std::string caps = videoCaps("UYVY", 128, 48);
    const std::shared_ptr<Recorder> recorder = std::make_shared<Recorder>();
};

TEST_P(Tracing, ProfilesOnlyWhileSomeoneListensAndNamesEachDownloadsFrame)
{
    Harness harness(on("clyuv2rgb"), caps, "video/x-raw");
    convert(harness, 1);
    EXPECT_EQ(driver().profiledQueues + driver().profileQueries, 0);

    trace::listen(recorder);
    const Ref<GstBuffer> early = convert(harness, 2);
    convert(harness, 3);
    EXPECT_GT(Mapping(early.get()).size(), 0U);
    ASSERT_EQ(recorder->frames.size(), 2U);
    EXPECT_EQ(recorder->frames[1].timestamp, 3U);
    EXPECT_EQ(recorder->frames[1].onDevice, onDevice());
    EXPECT_EQ(recorder->downloads, std::vector<uint64_t>(discrete() ? 1 : 0, 2));
    EXPECT_EQ(recorder->maps, std::vector<uint64_t>(GetParam() == Path::Shared ? 1 : 0, 2));
    EXPECT_EQ(driver().profileQueries > 0, onDevice());
    expectFrames(harness, 3);
}

TEST_P(Tracing, TheHostsClockStandsInForEventsThatMakeNoSense)
{
    Harness harness(on("clyuv2rgb"), caps, "video/x-raw");
    trace::listen(recorder);
    convert(harness, 0);
    driver().launchMs = 20;
    for (const EventClock clock : {EventClock::True, EventClock::Zero, EventClock::TooSlow,
                                   EventClock::TooFast, EventClock::Backwards}) {
        driver().eventClock = clock;
        convert(harness, 0);
        const Recorder::Frame &frame = recorder->frames.back();
        EXPECT_GT(frame.stages.kernel, std::chrono::milliseconds(onDevice() ? 20 : 0))
            << static_cast<int>(clock);
        EXPECT_LE(frame.stages.upload + frame.stages.kernel, frame.total);
    }
    expectFrames(harness, 6);
}

ON_EVERY_PATH(Tracing);

} // namespace
} // namespace clvideo::test
