// SPDX-License-Identifier: LGPL-2.1-or-later
// These tests check cloverlay's promise: no frame leaves with a mask missing.
#include "image/transform.h"
#include "support/dmabuf.h"

#include <future>

namespace clvideo::test {
namespace {

// Returns the area of a grey frame that is black. No other pixel of the tests' frames is that dark.
Rect blackIn(const Ref<GstBuffer> &frame, int width)
{
    const Mapping bytes(frame.get());
    Rect black;
    int count = 0;
    for (int at = 0; at < static_cast<int>(bytes.size()); at++) {
        if (bytes.data()[at] < 32) {
            black = around(black, {at % width, at / width, 1, 1});
            count++;
        }
    }
    return count == black.width * black.height ? black : Rect{-1, -1, 0, 0};
}

class MasksTest : public PathTest {
protected:
    Ref<GstBuffer> bright(int width, int height)
    {
        Ref<GstBuffer> frame = noise(size_t{1} * width * height);
        const Mapping bytes(frame.get(), GST_MAP_WRITE);
        std::for_each(bytes.data(), bytes.data() + bytes.size(), [](uint8_t &code) { code |= 32; });
        return frame;
    }

    const std::string filler = on("cloverlay mask-style=fill boxes=false");
    const std::string caps = videoCaps("GRAY8", 128, 64);
};

using Masking = MasksTest;
ON_EVERY_PATH(Masking);

TEST_P(Masking, ScalesWithTheFrameUntilItIsSetAgain)
{
    Harness harness(filler + " masks=32,16,32,16 mask-color=0", caps, "video/x-raw");
    EXPECT_EQ(blackIn(harness.process(bright(128, 64)), 128), (Rect{32, 16, 32, 16}));
    harness.setInput(videoCaps("GRAY8", 64, 128));
    EXPECT_EQ(blackIn(harness.process(bright(64, 128)), 64), (Rect{16, 32, 16, 32}));
    harness.set("line-width", "5");
    harness.setInput(videoCaps("GRAY8", 20, 10));
    EXPECT_EQ(blackIn(harness.process(bright(20, 10)), 20), (Rect{5, 2, 5, 3}));
    harness.set("masks", "1,2,3,4");
    EXPECT_EQ(blackIn(harness.process(bright(20, 10)), 20), (Rect{1, 2, 3, 4}));
    expectFrames(harness, 4);
}

TEST_P(Masking, CountsFromTheCornerOfCropMeta)
{
    Harness harness(filler + " masks=4,2,10,10", videoCaps("GRAY8", 64, 32), "video/x-raw");
    Ref<GstBuffer> in = bright(128, 64);
    gst_buffer_add_video_meta(in.get(), GST_VIDEO_FRAME_FLAG_NONE, GST_VIDEO_FORMAT_GRAY8, 128, 64);
    addCropMeta(in, {30, 20, 64, 32});
    EXPECT_EQ(blackIn(harness.process(std::move(in)), 128), (Rect{34, 22, 10, 10}));
    expectFrames(harness, 1);
}

TEST_P(Masking, HidesRegionsByTheirLabels)
{
    Harness harness(filler, caps, caps);
    for (const auto &[labels, hidden] : {std::pair{"face", Rect{10, 8, 20, 30}},
                                         {"dog, number plate", {30, 8, 98, 30}},
                                         {"dog;face", {10, 8, 20, 30}},
                                         {"*", {10, 8, 118, 30}}}) {
        harness.set("hide-labels", labels);
        Ref<GstBuffer> in = bright(128, 64);
        gst_buffer_add_video_region_of_interest_meta(in.get(), "face", 10, 8, 20, 30);
        gst_buffer_add_video_region_of_interest_meta(in.get(), "number plate", 30, 8, G_MAXUINT,
                                                     30);
        EXPECT_EQ(blackIn(harness.process(std::move(in)), 128), hidden) << labels;
    }
    expectFrames(harness, 4);
}

TEST_P(Masking, BadTextIsAnErrorAtTheStartAndLaterKeepsTheOldMasks)
{
    const Pipeline pipeline("videotestsrc num-buffers=1 ! " + filler + " masks=1,2,3 ! fakesink");
    EXPECT_TRUE(oneMessage({pipeline.play()}, {"masks", "area 1", "3 numbers"}));

    Harness harness(filler + " masks=8,8,16,16", caps, caps);
    harness.set("masks", "0,0,9,9;<1,2,3,4>");
    EXPECT_EQ(blackIn(harness.process(bright(128, 64)), 128), (Rect{8, 8, 16, 16}));
    EXPECT_TRUE(oneMessage(harness.warnings(), {"area 2", "old masks"}));
    expectFrames(harness, 1);
}

TEST_P(Masking, HoldsWhileAnotherThreadChangesSettingsAndTheCapsChange)
{
    Harness harness(filler + " masks=32,16,64,16", caps, "video/x-raw");
    harness.process(bright(128, 64));
    std::atomic<bool> done{false};
    auto changing = std::async(std::launch::async, [&] {
        for (int round = 0; !done; round++) {
            harness.set("masks", "bad");
            harness.set("hide-labels", round % 3 == 0 ? "*" : "");
            harness.set("mask-color", round % 2 == 0 ? "0" : "0xff101010");
            harness.set("boxes", round % 2 == 0 ? "true" : "false");
            harness.set("n-threads", std::to_string(round % 3));
            std::this_thread::sleep_for(std::chrono::microseconds(100));
        }
    });
    constexpr guint64 kFrames = 200;
    for (guint64 frame = 0; frame < kFrames; frame++) {
        const int width = 4 * random.between(1, 40);
        const int height = 4 * random.between(1, 20);
        harness.setInput(videoCaps("GRAY8", width, height));
        EXPECT_EQ(blackIn(harness.process(bright(width, height)), width),
                  (Rect{width / 4, height / 4, width / 2, height / 4}));
    }
    done = true;
    changing.get();
    expectFrames(harness, kFrames + 1);
}

TEST_P(Masking, IsEitherTheOldOrTheNewWhileAnotherThreadSetsIt)
{
    Harness harness(filler + " masks=0,0,8,8", caps, caps);
    std::atomic<bool> done{false};
    auto changing = std::async(std::launch::async, [&] {
        for (int round = 0; !done; round++) {
            harness.set("masks", round % 2 == 0 ? "40,20,8,8" : "0,0,8,8");
            std::this_thread::sleep_for(std::chrono::microseconds(50));
        }
    });
    constexpr guint64 kFrames = 200;
    for (guint64 frame = 0; frame < kFrames; frame++) {
        const Rect hidden = blackIn(harness.process(bright(128, 64)), 128);
        EXPECT_TRUE(hidden == (Rect{0, 0, 8, 8}) || hidden == (Rect{40, 20, 8, 8}));
    }
    done = true;
    changing.get();
    expectFrames(harness, kFrames);
}

TEST_P(Masking, ThatHidesNothingGivesAWarning)
{
    Harness harness(filler + " masks=0,0,8,8;-100,10,10,-100,-100,-100", caps, caps);
    EXPECT_EQ(blackIn(harness.process(bright(128, 64)), 128), (Rect{0, 0, 8, 8}));
    EXPECT_TRUE(oneMessage(harness.warnings(), {"area 2", "hides nothing"}));
    expectFrames(harness, 1);
}

struct Breakage {
    const char *name;
    void (*apply)();
};

const std::vector<Breakage> kBreakages = {
    {"StartFails", [] { driver().onStart = Fault::Fail; }},
    {"StartHangs", [] { driver().onStart = Fault::Hang; }},
    {"BuildFails", [] { driver().onBuild = Fault::Fail; }},
    {"BuildHangs", [] { driver().onBuild = Fault::Hang; }},
    {"AllocationFails", [] { driver().onAllocate = Fault::Fail; }},
    {"AllocationHangs", [] { driver().onAllocate = Fault::Hang; }},
    {"ImportFails", [] { driver().onImport = Fault::Fail; }},
    {"ImportHangs", [] { driver().onImport = Fault::Hang; }},
    {"LaunchFails", [] { driver().onLaunch = Fault::Fail; }},
    {"LaunchHangs", [] { driver().onLaunch = Fault::Hang; }},
    {"ReadFails", [] { driver().onRead = Fault::Fail; }},
    {"ReadHangs", [] { driver().onRead = Fault::Hang; }},
    {"DeviceIsLost", [] { driver().lost = true; }},
    {"NoPlatform", [] { driver().hidePlatforms = true; }},
    {"BuffersAreTooLarge", [] { driver().maxAllocation = 1000; }},
    {"MemoryRunsOut", [] { driver().memoryCap = 1000; }},
    {"LaunchesAreSlow", [] { driver().launchMs = 150; }},
    {"KernelsAreWrong", [] { driver().wrongWhen = "-D"; }},
};

class MasksUnderFaults : public ElementTest, public testing::WithParamInterface<Breakage> {
protected:
    enum class Memory { Pool, SharedPool, Ordinary, Dmabuf };

    // A frame may be dropped, or be unreadable. Any other must be as the CPU makes it.
    void send(Harness &harness, Memory memory)
    {
        Ref<GstBuffer> in = noise(caps);
        const Rect face{random.between(0, 100), random.between(0, 40), 20, 20};
        const auto withFace = [&](Ref<GstBuffer> frame) {
            gst_buffer_add_video_region_of_interest_meta(frame.get(), "face", face.x, face.y,
                                                         face.width, face.height);
            return frame;
        };
        const Ref<GstBuffer> expected =
            cpu.process(withFace(Ref<GstBuffer>(gst_buffer_copy_deep(in.get()))));
        if (memory != Memory::Ordinary)
            in = memory == Memory::Dmabuf ? dmabufCopy(in) : pooledCopy(harness, in);
        in = withFace(std::move(in));
        const Ref<GstBuffer> held = memory == Memory::SharedPool ? again(in) : nullptr;
        EXPECT_EQ(harness.push(std::move(in)), GST_FLOW_OK);
        Ref<GstBuffer> out = harness.pull();
        GstMapInfo info;
        if (!out || !gst_buffer_map(out.get(), &info, GST_MAP_READ)) {
            lost++;
            return;
        }
        gst_buffer_unmap(out.get(), &info);
        sent.emplace_back(std::move(out), Mapping(expected.get()).bytes());
        EXPECT_TRUE(Mapping(sent.back().first.get()).bytes() == sent.back().second);
    }

    void run(Memory memory, bool fromTheStart)
    {
        lost = 0;
        if (fromTheStart)
            GetParam().apply();
        Harness harness(element + (fromTheStart ? " backend=offload" : " backend=opencl"), caps,
                        caps);
        if (!fromTheStart) {
            send(harness, memory);
            ASSERT_EQ(harness.stats()["frames-opencl"], 1U);
            harness.set("backend", "offload");
            GetParam().apply();
        }
        harness.set("timeout", "100");
        int frames = 0;
        until([&] {
            send(harness, memory);
            return ++frames >= 4 && (harness.stats().settled() || driver().hung() > 0);
        });
        // A fault that has struck has sent a frame to the CPU or by another route, or has lost one.
        const Stats stats = harness.stats();
        const bool rerouted =
            memory == Memory::Dmabuf && stats.text("import-route") == "host-pointer";
        struck += stats.text("backend") == "cpu" || rerouted || lost > 0 ? 1 : 0;
        EXPECT_LE(lost, 1);
        EXPECT_TRUE(harness.errors().empty());
    }

    const std::string caps = videoCaps("NV12", 128, 64);
    const std::string element = "cloverlay hide-labels=face masks=9,5,40,30;70,4,120,30,60,60";
    Harness cpu{element + " backend=cpu", caps, caps};
    std::vector<std::pair<Ref<GstBuffer>, std::vector<uint8_t>>> sent;
    int lost = 0;
    int struck = 0;
};

TEST_P(MasksUnderFaults, AreNeverMissing)
{
    const Variable strategy("GST_CLVIDEO_MEMORY", "");
    for (const char *device : {"integrated-gpu", "discrete-gpu"}) {
        for (const Memory memory :
             {Memory::Pool, Memory::SharedPool, Memory::Ordinary, Memory::Dmabuf}) {
            for (const bool fromTheStart : {false, true}) {
                // Only the self-check can find a wrong kernel, and its verdict is kept.
                const bool wrong = g_str_equal(GetParam().name, "KernelsAreWrong");
                if (wrong && !fromTheStart)
                    continue;
                SCOPED_TRACE(testing::Message() << device << ", memory " << static_cast<int>(memory)
                                                << ", from the start " << fromTheStart);
                driver().identity = identityNamed(device);
                run(memory, fromTheStart);
                // Calls that have hung now run, and must spoil no frame that has left.
                driver().reset();
                for (const auto &[frame, expected] : std::exchange(sent, {}))
                    EXPECT_TRUE(Mapping(frame.get()).bytes() == expected);
                ASSERT_TRUE(driver().awaitIdle());
            }
        }
    }
    EXPECT_GT(struck, 0);
}

INSTANTIATE_TEST_SUITE_P(When, MasksUnderFaults, testing::ValuesIn(kBreakages),
                         [](const auto &each) { return std::string(each.param.name); });

} // namespace
} // namespace clvideo::test
