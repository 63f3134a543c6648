// SPDX-License-Identifier: LGPL-2.1-or-later
// These tests cover buffer pools, and the transfers that they save.
#include "support/fixture.h"

#include <set>

namespace clvideo::test {
namespace {

class Allocation : public PathTest {
protected:
    static std::array<guint64, 3> transfers(const Stats &stats)
    {
        return {stats["uploads"], stats["downloads"], stats["host-copies"]};
    }

    static std::array<guint64, 3> ifDiscrete(guint64 uploads, guint64 downloads)
    {
        return {discrete() ? uploads : 0, discrete() ? downloads : 0, 0};
    }

    const std::string caps = videoCaps("UYVY", 128, 48);
};

TEST_P(Allocation, OurPoolsNeedNoCopyAndNoAllocationOnceWarm)
{
    Harness harness(on("clyuv2rgb"), caps, "video/x-raw");
    std::set<const uint8_t *> addresses;
    for (int frame = 0; frame < 20; frame++) {
        const Ref<GstBuffer> in = noise(caps);
        const Ref<GstBuffer> out = harness.process(pooledCopy(harness, in));
        ASSERT_EQ(conversionError(in, caps, out, harness.outputCaps()), "");
        addresses.insert(Mapping(out.get()).data());
        if (frame == 1)
            driver().buffers = driver().writes = driver().reads = 0;
    }
    // Memory that the driver allocates may have a different address in each map.
    EXPECT_TRUE(addresses.size() == 1 || driver().identity);
    EXPECT_EQ(driver().buffers, 0);
    EXPECT_EQ(transfers(harness.stats()), ifDiscrete(20, 20));
    EXPECT_EQ(driver().writes, discrete() ? 18 : 0);
    EXPECT_EQ(driver().reads, discrete() ? 18 : 0);
    EXPECT_EQ(harness.stats().text("import-route"), onDevice() ? "pool" : "host");
    expectFrames(harness, 20);
}

TEST_P(Allocation, OnlyWhatIsMappedComesBack)
{
    Harness harness(on("clyuv2rgb"), caps, "video/x-raw");
    const Ref<GstBuffer> in = pooledCopy(harness, noise(caps));
    for (int frame = 0; frame < 5; frame++)
        harness.process(again(in));
    EXPECT_EQ(transfers(harness.stats()), ifDiscrete(1, 0));

    const Ref<GstBuffer> out = harness.process(again(in));
    for (int look = 0; look < 2; look++)
        EXPECT_EQ(conversionError(in, caps, out, harness.outputCaps()), "");
    EXPECT_EQ(transfers(harness.stats()), ifDiscrete(1, 1));
    expectFrames(harness, 6);
}

TEST_P(Allocation, ExternalInputCostsOneCountedTransfer)
{
    const std::string planar = videoCaps("I420", 128, 48);
    Harness harness(on("clyuv2rgb"), planar, "video/x-raw");
    for (int frame = 0; frame < 3; frame++)
        harness.process(noise(planar));
    const Stats stats = harness.stats();
    EXPECT_EQ(stats["uploads"], discrete() ? 3U : 0U);
    EXPECT_EQ(stats["host-copies"], GetParam() == Path::Shared ? 3U : 0U);
    EXPECT_EQ(stats.text("import-route"), discrete() ? "upload" : onDevice() ? "copy" : "host");
    expectFrames(harness, 3);
}

TEST_P(Allocation, WritingPartOfAFrameKeepsTheRest)
{
    Harness harness(on("clyuv2rgb"), caps, "video/x-raw");
    const Ref<GstBuffer> in = noise(caps);
    std::vector<uint8_t> expected = Mapping(harness.process(again(in)).get()).bytes();
    harness.process(noise(caps));

    const Ref<GstBuffer> out = harness.process(again(in));
    gst_buffer_memset(out.get(), 8, 7, 4);
    std::fill_n(expected.begin() + 8, 4, 7);
    EXPECT_EQ(Mapping(out.get()).bytes(), expected);
    expectFrames(harness, 3);
}

// Decoders push a frame that they keep mapped, and capture drivers fill it again that way.
TEST_P(Allocation, WritesThroughAnOpenMapAreSeen)
{
    Harness harness(on("clyuv2rgb"), caps, "video/x-raw");
    const Ref<GstBuffer> in = harness.pooledBuffer();
    const Mapping mapping(in.get(), static_cast<GstMapFlags>(GST_MAP_READWRITE));
    for (int frame = 0; frame < 3; frame++) {
        random.fill(mapping.data(), mapping.size());
        const Ref<GstBuffer> out = harness.process(again(in));
        EXPECT_EQ(conversionError(in, caps, out, harness.outputCaps()), "");
    }
    expectFrames(harness, 3);
}

TEST_P(Allocation, HeldFramesOutliveTheElement)
{
    std::vector<std::pair<Ref<GstBuffer>, Ref<GstBuffer>>> held;
    {
        Harness harness(on("clyuv2rgb"), caps, "video/x-raw");
        for (int frame = 0; frame < 32; frame++) {
            Ref<GstBuffer> in = pooledCopy(harness, noise(caps));
            Ref<GstBuffer> out = harness.process(again(in));
            held.emplace_back(std::move(in), std::move(out));
        }
        expectFrames(harness, 32);
    }
    for (const auto &[in, out] : held)
        EXPECT_EQ(conversionError(in, caps, out, videoCaps("BGRx", 128, 48)), "");
}

TEST_P(Allocation, WithoutVideoMetaRowsHaveTheDefaultStride)
{
    const std::string odd = videoCaps("I420", 321, 241);
    Harness harness(on("clyuv2rgb"), odd, "video/x-raw,format=RGB");
    const Ref<GstBuffer> in = noise(odd);
    const Ref<GstBuffer> out = harness.process(again(in));
    EXPECT_EQ(gst_buffer_get_video_meta(out.get()), nullptr);
    EXPECT_EQ(conversionError(in, odd, out, harness.outputCaps()), "");

    const Mapping mapping(out.get());
    ASSERT_EQ(mapping.size(), 964U * 241);
    for (size_t y = 0; y < 241; y++)
        ASSERT_EQ(mapping.data()[964 * y + 963], 0);
    expectFrames(harness, 1);
}

TEST_P(Allocation, DownstreamsPoolIsUsedWithItsPadding)
{
    const std::string hd = videoCaps("NV12", 1920, 1080);
    const Ref<GstBuffer> in = noise(hd);
    for (const bool ownMemory : {false, true}) {
        const Ref<GstBufferPool> pool =
            paddedPool(videoCaps("BGRx", 1920, 1080), 128, 8, ownMemory);
        const Ref<GstAllocator> system(gst_allocator_find(nullptr));
        Harness harness(on("clyuv2rgb"), hd, "video/x-raw", offerPool(pool.get()));
        // In the second round, the pool is offered again while one of its buffers is in use.
        Ref<GstBuffer> out;
        for (int frame = 0; frame < 2; frame++) {
            gst_harness_push_upstream_event(harness.get(), gst_event_new_reconfigure());
            out = harness.process(pooledCopy(harness, in));
            EXPECT_EQ(out->pool, pool.get());
            EXPECT_EQ(gst_buffer_get_size(out.get()), 2048U * 1088 * 4);
            EXPECT_EQ(gst_buffer_peek_memory(out.get(), 0)->allocator == system.get(), ownMemory);
            EXPECT_EQ(conversionError(in, hd, out, harness.outputCaps(), {"", {Matrix::Bt709}}),
                      "");
        }
        // Memory that happens to be page-aligned is imported.
        if (harness.stats()["imports"] == 0) {
            EXPECT_EQ(harness.stats()["host-copies"],
                      ownMemory && GetParam() == Path::Shared ? 2U : 0U);
        }
        EXPECT_EQ(harness.stats()["downloads"], discrete() ? 2U : 0U);
        expectFrames(harness, 2);
    }
}

TEST_P(Allocation, StockElementsTakeOurPoolThroughQueuesAndTees)
{
    const auto describe = [](const std::string &element) {
        return "videotestsrc num-buffers=9 pattern=ball ! " + videoCaps("I420", 322, 242) +
               " ! queue ! " + element +
               " name=it ! tee name=t ! queue ! videoconvert ! video/x-raw,format=RGB ! "
               "fakesink name=sink t. ! queue ! videoconvert ! video/x-raw,format=GRAY8 ! fakesink";
    };
    const Pipeline pipeline(describe(on("clyuv2rgb")));
    EXPECT_EQ(pipeline.playForLastBuffer("sink").size(), 968U * 242);
    EXPECT_EQ(transfers(pipeline.stats("it")), ifDiscrete(9, 9));
    EXPECT_EQ(pipeline.stats("it")[onDevice() ? "frames-opencl" : "frames-cpu"], 9U);
}

ON_EVERY_PATH(Allocation);

} // namespace
} // namespace clvideo::test
