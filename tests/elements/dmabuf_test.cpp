// SPDX-License-Identifier: LGPL-2.1-or-later
// These tests cover dmabuf input and output. `tools/test dmabuf` also runs them on real dmabufs.
#include "dmabuf/buffer.h"
#include "support/dmabuf.h"
#include "support/element_cases.h"

#include <gst/allocators/gstdmabuf.h>

#include <thread>

namespace clvideo::test {
namespace {

constexpr int kWidth = 96;
constexpr int kHeight = 50;

std::vector<uint8_t> bytesOf(const Ref<GstBuffer> &buffer)
{
    return Mapping(buffer.get()).bytes();
}

class Dmabufs : public WayTest {
protected:
    void expectRight(const Ref<GstBuffer> &in, const Ref<GstBuffer> &out) const
    {
        EXPECT_EQ(conversionError(in, caps, out, rgb), "");
    }

    // The CPU's caches are left alone only if the device imports the descriptor itself.
    static int syncsPerInput()
    {
        return GetParam().imports() && GetParam().route != std::string("host-pointer") ? 0 : 1;
    }

    const std::string caps = videoCaps("NV12", kWidth, kHeight);
    const std::string rgb = videoCaps("BGRx", kWidth, kHeight);
};

TEST_P(Dmabufs, AreImportedOnceAndGiveTheBytesOfOrdinaryMemory)
{
    for (const bool feature : {false, true}) {
        Harness harness("clyuv2rgb" + backend(), feature ? withDmabufFeature(caps) : caps,
                        "video/x-raw");
        EXPECT_EQ(harness.offersPool(), !feature);
        const std::array ring = {dmabufCopy(noise(caps)), dmabufCopy(noise(caps))};
        for (int frame = 0; frame < 6; frame++) {
            const Ref<GstBuffer> &in = ring[frame % ring.size()];
            const Ref<GstBuffer> plain = noise(caps);
            gst_buffer_fill(in.get(), 0, Mapping(plain.get()).data(),
                            gst_buffer_get_size(in.get()));

            const int syncsBefore = syncs().begun;
            const Ref<GstBuffer> out = harness.process(again(in));
            EXPECT_EQ(syncs().begun - syncsBefore, syncsPerInput());
            EXPECT_TRUE(gst_buffer_is_writable(in.get())) << "the camera has not got it back";
            expectRight(plain, out);
        }
        expectWay(harness.stats(), 6, 6, ring.size());
    }
}

TEST_P(Dmabufs, FeedEveryElement)
{
    for (const ElementCase &tested : kElementCases) {
        SCOPED_TRACE(tested.name);
        const Ref<GstBuffer> plain = noise(tested.frameSize(kWidth, kHeight));
        const auto harness = tested.start(backend(), kWidth, kHeight);
        EXPECT_EQ(bytesOf(harness->process(dmabufCopy(plain))),
                  bytesOf(tested.start("backend=cpu", kWidth, kHeight)->process(again(plain))));
        // A frame that is drawn on is both an input and an output.
        expectWay(harness->stats(), 1, tested.draws ? 2 : 1, 1);
    }
}

TEST_P(Dmabufs, AreMeasuredWhereTheyAreDemosaiced)
{
    const std::string raw = bayerCaps("rggb", kWidth, kHeight);
    const Ref<GstBuffer> plain = noise(size_t{kWidth} * kHeight);
    const Ref<GstBuffer> in = dmabufCopy(plain);
    Harness harness("cldebayer awb=true" + backend(), raw, "video/x-raw");
    const int syncsBefore = syncs().begun;
    const Ref<GstBuffer> out = harness.process(again(in));
    EXPECT_EQ(syncs().begun - syncsBefore, syncsPerInput());
    expectWay(harness.stats(), 1, 1, 1);

    Harness ordinary("cldebayer awb=true backend=cpu", raw, "video/x-raw");
    EXPECT_EQ(bytesOf(out), bytesOf(ordinary.process(again(plain))));
    EXPECT_EQ(harness.stats().number("level"), ordinary.stats().number("level"));
}

TEST_P(Dmabufs, HoldPlanesInOneDescriptorOrSeveral)
{
    enum Layout { kOneMemory, kOneDescriptor, kParts, kTwoDescriptors };
    for (const Layout layout : {kOneMemory, kOneDescriptor, kParts, kTwoDescriptors}) {
        SCOPED_TRACE(layout);
        const int stride = kWidth + random.between(0, 40);
        const size_t lead = random.between(1, 5000);
        const size_t luma = stride * (kHeight + random.between(0, 8));
        const size_t chroma = size_t{1} * stride * kHeight / 2;

        const Ref<GstBuffer> in(gst_buffer_new());
        const auto append = [&](Ref<GstMemory> memory) {
            gst_buffer_append_memory(in.get(), memory.release());
        };
        Descriptor first = newDmabuf(lead + luma + chroma);
        if (layout == kOneMemory) {
            append(dmabufMemory(std::move(first), lead, luma + chroma));
        } else if (layout == kParts) {
            const Ref<GstMemory> whole = dmabufMemory(std::move(first), lead, luma + chroma);
            append(Ref<GstMemory>(gst_memory_share(whole.get(), 0, luma)));
            append(Ref<GstMemory>(gst_memory_share(whole.get(), luma, chroma)));
        } else {
            Descriptor second = layout == kOneDescriptor ? Descriptor(dup(first.get()))
                                                         : newDmabuf(lead + luma + chroma);
            append(dmabufMemory(std::move(first), lead, luma));
            append(dmabufMemory(std::move(second), lead + luma, chroma));
        }
        std::array<gsize, GST_VIDEO_MAX_PLANES> offsets = {0, luma};
        std::array<gint, GST_VIDEO_MAX_PLANES> strides = {stride, stride};
        gst_buffer_add_video_meta_full(in.get(), GST_VIDEO_FRAME_FLAG_NONE, GST_VIDEO_FORMAT_NV12,
                                       kWidth, kHeight, 2, offsets.data(), strides.data());

        // This bypasses GStreamer, which does not allow writing to a sub-memory.
        const Ref<GstBuffer> tight = noise(caps);
        const Mapping rows(tight.get());
        for (int y = 0; y < kHeight * 3 / 2; y++) {
            const bool inLuma = y < kHeight;
            GstMemory *memory =
                gst_buffer_peek_memory(in.get(), inLuma || layout == kOneMemory ? 0 : 1);
            dmabuf::Buffer target(gst_dmabuf_memory_get_fd(memory), 0);
            std::copy_n(rows.data() + y * kWidth, kWidth,
                        target.bytes() + lead +
                            (inLuma ? y * stride : luma + (y - kHeight) * stride));
        }

        Harness harness("clyuv2rgb" + backend(), withDmabufFeature(caps), "video/x-raw");
        for (int frame = 0; frame < 2; frame++)
            expectRight(tight, harness.process(again(in)));
        expectWay(harness.stats(), 2, 2, layout == kOneMemory || layout == kParts ? 1 : 2);
    }
}

TEST_P(Dmabufs, OfDownstreamsPoolTakeTheOutput)
{
    const Ref<GstBufferPool> pool = dmabufPool(rgb);
    Harness harness("clyuv2rgb" + backend(), caps, "video/x-raw", offerPool(pool.get()));
    const Ref<GstBuffer> in = dmabufCopy(noise(caps));
    for (int frame = 0; frame < 3; frame++) {
        random.fill(Mapping(in.get(), GST_MAP_WRITE).data(), gst_buffer_get_size(in.get()));
        const int writesBefore = syncs().begunToWrite;
        const Ref<GstBuffer> out = harness.process(again(in));
        EXPECT_TRUE(out->pool == pool.get() && isDmabuf(out));
        EXPECT_TRUE(GetParam().imports() || syncs().begunToWrite == writesBefore + 1);
        expectRight(in, out);
    }
    expectWay(harness.stats(), 3, 6, 2);
}

TEST_P(Dmabufs, AreImportedOnceForTwoElementsAtOnce)
{
    const Ref<GstBuffer> in = dmabufCopy(noise(caps));
    const Ref<GstBuffer> plain(
        gst_buffer_new_allocate(nullptr, gst_buffer_get_size(in.get()), nullptr));
    gst_buffer_fill(plain.get(), 0, Mapping(in.get()).data(), gst_buffer_get_size(in.get()));
    std::atomic<guint64> imports{0};
    const auto branch = [&] {
        Harness harness("clyuv2rgb" + backend(), caps, "video/x-raw");
        for (int frame = 0; frame < 20; frame++)
            expectRight(plain, harness.process(again(in)));
        EXPECT_EQ(harness.stats().text("import-route"), GetParam().route);
        imports += harness.stats()["imports"];
    };
    std::thread other(branch);
    branch();
    other.join();
    EXPECT_EQ(imports, GetParam().imports() ? 1U : 0U);
}

TEST_P(Dmabufs, AreReadByTwoElementsSideBySide)
{
    const Ref<GstBuffer> plain = noise(caps);
    const Ref<GstBuffer> in = dmabufCopy(plain);
    Harness first("clyuv2rgb" + backend(), caps, "video/x-raw");
    Harness second("clyuv2rgb" + backend(), caps, "video/x-raw");
    first.process(again(in));
    second.process(again(in));

    driver().onLaunch = Fault::Hang;
    const auto read = [&](Harness *harness) { expectRight(plain, harness->process(again(in))); };
    std::thread one(read, &first);
    std::thread other(read, &second);
    until([] { return !GetParam().onDevice() || driver().hung() == 2; });
    driver().release(driver().onLaunch);
    one.join();
    other.join();
    EXPECT_EQ(second.stats().text("import-route"), GetParam().route);
}

TEST_P(Dmabufs, ThatReuseADescriptorsNumberAreNotMistaken)
{
    Harness harness("clyuv2rgb" + backend(), caps, "video/x-raw");
    for (int frame = 0; frame < 4; frame++) {
        const Ref<GstBuffer> plain = noise(caps);
        expectRight(plain, harness.process(dmabufCopy(plain)));
        EXPECT_EQ(openDescriptors(), 0U);
    }
    expectWay(harness.stats(), 4, 4, 4);
}

TEST_P(Dmabufs, ThatAreShorterThanTheyClaimAreDropped)
{
    Harness harness("clyuv2rgb" + backend(), caps, "video/x-raw");
    Ref<GstBuffer> in(gst_buffer_new());
    gst_buffer_append_memory(in.get(),
                             dmabufMemory(newDmabuf(4096), 0, videoInfo(caps).size).release());
    EXPECT_EQ(harness.push(std::move(in)), GST_FLOW_OK);
    EXPECT_TRUE(oneMessage(harness.warnings(), {"dmabuf", "4096", "4800"}));
    EXPECT_EQ(harness.stats()["frames-dropped"], 1U);
}

INSTANTIATE_TEST_SUITE_P(By, Dmabufs,
                         testing::Values(kOnCpu, kByHostPointer, kByExternalMemory, kByArmImport,
                                         Way{"Copy", "c66x", "copy"},
                                         Way{"Upload", "discrete-gpu", "upload"}),
                         testing::PrintToStringParamName());

class ImportFaults : public Dmabufs {};

TEST_P(ImportFaults, ARefusedImportTakesTheNextRouteAndIsNotTriedAgain)
{
    Harness harness("clyuv2rgb" + backend(), caps, "video/x-raw");
    const Ref<GstBuffer> in = dmabufCopy(noise(caps));
    driver().onImport = Fault::Fail;
    expectRight(in, harness.process(again(in)));
    driver().release(driver().onImport);
    expectRight(in, harness.process(again(in)));

    const bool wraps = GetParam().device != std::string("mali");
    EXPECT_EQ(harness.stats().text("import-route"), wraps ? "host-pointer" : "copy");
    EXPECT_EQ(harness.stats()["host-copies"], wraps ? 0U : 2U);
    EXPECT_EQ(harness.stats()["frames-opencl"], 2U);
    EXPECT_EQ(driver().imports, 0);
}

TEST_P(ImportFaults, AFailedOrHungCallIsRedoneOnTheCpu)
{
    for (const auto &[call, fault] : {std::pair{&driver().onLaunch, Fault::Fail},
                                      {&driver().onLaunch, Fault::Hang},
                                      {&driver().onImport, Fault::Hang}}) {
        {
            const Ref<GstBufferPool> pool = dmabufPool(rgb);
            Harness harness("clyuv2rgb backend=opencl", caps, "video/x-raw", offerPool(pool.get()));
            harness.process(dmabufCopy(noise(caps)));
            harness.set("backend", "offload");
            harness.set("timeout", "100");
            *call = fault;
            const Ref<GstBuffer> plain = noise(caps);
            const Ref<GstBuffer> out = harness.process(dmabufCopy(plain));
            driver().release(*call);
            expectRight(plain, out);
            EXPECT_TRUE(oneMessage(harness.warnings(), {"CPU"}));
            EXPECT_EQ(harness.stats()["frames-opencl"], 1U);
            EXPECT_EQ(harness.stats()["frames-cpu"], 1U);
        }
        EXPECT_TRUE(driver().awaitIdle());
    }
}

INSTANTIATE_TEST_SUITE_P(By, ImportFaults, testing::Values(kByExternalMemory, kByArmImport),
                         testing::PrintToStringParamName());

class AlignedMemory : public Dmabufs {};

TEST_P(AlignedMemory, IsWrappedOnceAndMayChange)
{
    Harness harness("clyuv2rgb" + backend(), caps, "video/x-raw");
    GstAllocationParams page{};
    page.align = 4095;
    page.padding = 64;
    const Ref<GstBuffer> in(gst_buffer_new_allocate(nullptr, videoInfo(caps).size, &page));
    for (int frame = 0; frame < 3; frame++) {
        random.fill(Mapping(in.get(), GST_MAP_WRITE).data(), videoInfo(caps).size);
        driver().bytesToDevice = 0;
        expectRight(in, harness.process(again(in)));
    }
    EXPECT_EQ(driver().bytesToDevice, 0U);
    expectWay(harness.stats(), 3, 3, 1);
}

INSTANTIATE_TEST_SUITE_P(By, AlignedMemory,
                         testing::Values(kByHostPointer, Way{"Vivante", "vivante", "host-pointer"}),
                         testing::PrintToStringParamName());

class DmabufCaps : public ElementTest {
protected:
    const std::string caps = videoCaps("NV12", kWidth, kHeight);
};

TEST_F(DmabufCaps, LinkToEveryElement)
{
    for (const ElementCase &tested : kElementCases)
        EXPECT_TRUE(links(tested.description(), withDmabufFeature(tested.caps(64, 48)), "ANY"))
            << tested;
    EXPECT_FALSE(links("clhoggrad", withDmabufFeature(videoCaps("NV12_64Z32", 64, 64)), "ANY"));
}

TEST_F(DmabufCaps, AreOfferedOnlyWhereDmabufsCanBeMade)
{
    const bool possible =
        access("/dev/dma_heap/system", R_OK) == 0 || access("/dev/udmabuf", R_OK) == 0;
    EXPECT_EQ(links("clyuv2rgb", caps, withDmabufFeature("video/x-raw")), possible);
    EXPECT_EQ(links("cldebayer", bayerCaps("rggb", 64, 48), withDmabufFeature("video/x-raw")),
              possible);
    const Harness either("clyuv2rgb backend=cpu", withDmabufFeature(caps),
                         withDmabufFeature("video/x-raw") + "; video/x-raw");
    EXPECT_EQ(either.outputCaps().find("DMABuf"), std::string::npos);
}

TEST_F(DmabufCaps, AreNotSuggestedToADecoderThatCanDoWithout)
{
    const std::string special = withDmabufFeature(caps);
    for (const char *name : {"clyuv2rgb", "cltemplatematch"}) {
        const Ref<GstElement> element(
            GST_ELEMENT(gst_object_ref_sink(gst_element_factory_make(name, nullptr))));
        const Ref<GstPad> sink(gst_element_get_static_pad(element.get(), "sink"));
        const auto answer = [&](const std::string &offer) {
            const Ref<GstCaps> filter(gst_caps_from_string(offer.c_str()));
            const Ref<GstCaps> result(gst_pad_query_caps(sink.get(), filter.get()));
            return std::string(Ref<gchar>(gst_caps_to_string(result.get())).get());
        };
        EXPECT_EQ(answer(std::string(special).append("; ").append(caps)), answer(caps));
        EXPECT_NE(answer(special).find("DMABuf"), std::string::npos);
    }
}

TEST_F(DmabufCaps, LeaveMappingToAnAllocatorThatHasItsOwnWay)
{
    const Ref<GstBuffer> in = dmabufCopy(noise(caps));
    GstMemoryMapFunction &map = gst_buffer_peek_memory(in.get(), 0)->allocator->mem_map;
    const GstMemoryMapFunction stock = map;
    static GstMemoryMapFunction real;
    static int maps;
    real = stock;
    maps = 0;
    map = [](GstMemory *memory, gsize size, GstMapFlags flags) {
        maps++;
        return real(memory, size, flags);
    };
    Harness harness("clyuv2rgb backend=cpu", withDmabufFeature(caps), "video/x-raw");
    const Ref<GstBuffer> out = harness.process(again(in));
    map = stock;
    EXPECT_GT(maps, 0);
    EXPECT_EQ(conversionError(in, caps, out, harness.outputCaps()), "");
}

// gstreamer-imx's allocator does this, because the sync ioctl does not work on NXP's kernels.
TEST_F(DmabufCaps, LeaveMappingToAnAllocatorThatOverridesTheFullMap)
{
    const Ref<GstBuffer> in = dmabufCopy(noise(caps));
    GstAllocator *allocator = gst_buffer_peek_memory(in.get(), 0)->allocator;
    static int maps;
    maps = 0;
    const GstMemoryMapFullFunction stock =
        std::exchange(allocator->mem_map_full, [](GstMemory *memory, GstMapInfo *info, gsize size) {
            maps++;
            return memory->allocator->mem_map(memory, size, info->flags);
        });
    const int syncsBefore = syncs().begun;
    Harness harness("clyuv2rgb backend=cpu", withDmabufFeature(caps), "video/x-raw");
    const Ref<GstBuffer> out = harness.process(again(in));
    allocator->mem_map_full = stock;
    EXPECT_GT(maps, 0);
    EXPECT_EQ(syncs().begun, syncsBefore);
    EXPECT_EQ(conversionError(in, caps, out, harness.outputCaps()), "");
}

TEST_F(DmabufCaps, StayOnWhatPassesThrough)
{
    const std::string rgb = withDmabufFeature(videoCaps("BGRx", 64, 48));
    for (const char *element : {"clyuv2rgb", "cltemplatematch"}) {
        const Ref<GstBuffer> in = dmabufCopy(noise(size_t{4} * 64 * 48));
        EXPECT_EQ(Harness(element, rgb, withDmabufFeature("video/x-raw")).process(again(in)), in);
        EXPECT_FALSE(links(element, rgb, "video/x-raw"));
    }
}

TEST_F(DmabufCaps, AreKeptByACopyToDrawOn)
{
    const ElementCase matcher(*findElement("cltemplatematch"));
    Harness harness("cltemplatematch backend=cpu", withDmabufFeature(matcher.caps(64, 48)), "ANY");
    addTemplateIfNeeded(harness.element());
    const Ref<GstBuffer> plain = noise(matcher.frameSize(64, 48));
    const Ref<GstBuffer> in = dmabufCopy(plain);
    const Ref<GstBuffer> out = harness.process(again(in));
    EXPECT_TRUE(isDmabuf(out));
    EXPECT_EQ(bytesOf(in), bytesOf(plain));
    if (bytesOf(out) == bytesOf(plain))
        EXPECT_TRUE(oneMessage(harness.warnings(), {"Nothing is drawn", "/dev/dma_heap"}));
    else
        EXPECT_EQ(harness.stats()["host-copies"], 1U);
}

#if GST_CHECK_VERSION(1, 24, 0)
TEST_F(DmabufCaps, OfKnownDrmFormatsLinkAndOthersDoNot)
{
    const auto drm = [](const std::string &format) {
        return withDmabufFeature(videoCaps("DMA_DRM", kWidth, kHeight, ",drm-format=" + format));
    };
    for (const auto &[fourcc, format] :
         {std::pair{"NV12", "NV12"}, {"YUYV", "YUY2"}, {"YU12", "I420"}}) {
        const std::string plainCaps = videoCaps(format, kWidth, kHeight);
        const Ref<GstBuffer> plain = noise(plainCaps);
        Ref<GstBuffer> in = dmabufCopy(plain);
        gst_buffer_add_video_meta(in.get(), GST_VIDEO_FRAME_FLAG_NONE,
                                  gst_video_format_from_string(format), kWidth, kHeight)
            ->format = GST_VIDEO_FORMAT_DMA_DRM;
        Harness harness("clyuv2rgb backend=opencl", drm(fourcc), "video/x-raw");
        const Ref<GstBuffer> out = harness.process(std::move(in));
        EXPECT_EQ(conversionError(plain, plainCaps, out, harness.outputCaps()), "");
        EXPECT_EQ(harness.stats()["frames-opencl"], 1U);
    }
    EXPECT_TRUE(links("clhoggrad", drm("XR24"), "ANY"));
    EXPECT_TRUE(links("cltemplatematch", drm("NV12"), drm("NV12")));
    for (const char *element : {"clyuv2rgb", "clhoggrad", "cltemplatematch"})
        EXPECT_FALSE(links(element, drm("NV12:0x0100000000000002"), "ANY"));
}
#endif

} // namespace
} // namespace clvideo::test
