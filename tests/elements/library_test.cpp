// SPDX-License-Identifier: LGPL-2.1-or-later
// These tests cover the API that clvideo.h gives applications.
#include "gst/clvideo/clvideo.h"
#include "opencl/device.h"
#include "support/fixture.h"
#include "support/hog_buffer.h"

namespace clvideo::test {
namespace {

std::string failureOf(const std::function<bool(GError **)> &call)
{
    GError *error = nullptr;
    return call(&error) ? "" : Ref<GError>(error)->message;
}

class Sharing : public PathTest {
protected:
    Sharing()
    {
        own = cl::Context(opencl::findDevice(opencl::DeviceSelector("")).handle);
        context.reset(gst_clvideo_context_new(own(), nullptr, nullptr));
    }

    // Inverts the buffer's bytes, and returns their previous values.
    std::vector<uint8_t> invert(const GstClVideoMap &map) const
    {
        cl::CommandQueue queue(own, cl::Device(map.device, true));
        const cl::Buffer buffer(map.mem, true);
        std::vector<uint8_t> bytes(map.size);
        queue.enqueueReadBuffer(buffer, CL_TRUE, map.offset, map.size, bytes.data());
        std::vector<uint8_t> inverse(map.size);
        std::transform(bytes.begin(), bytes.end(), inverse.begin(), std::bit_not<>());
        queue.enqueueWriteBuffer(buffer, CL_TRUE, map.offset, map.size, inverse.data());
        return bytes;
    }

    cl::Context own;
    Ref<GstContext> context;
    const std::string caps = videoCaps("UYVY", 128, 48);
};

TEST_P(Sharing, AnApplicationChangesAFrameInItsOwnContext)
{
    Harness harness(on("clyuv2rgb"), "", "video/x-raw");
    gst_element_set_context(harness.element(), context.get());
    harness.setInput(caps);
    const Ref<GstBuffer> in = noise(caps);
    std::vector<uint8_t> expected =
        Mapping(Harness("clyuv2rgb backend=cpu", caps, "video/x-raw").process(again(in)).get())
            .bytes();

    for (int frame = 0; frame < 2; frame++) {
        const Ref<GstBuffer> out = harness.process(pooledCopy(harness, in));
        GstClVideoMap map;
        ASSERT_TRUE(gst_clvideo_buffer_map(out.get(), context.get(), GST_MAP_WRITE, &map, nullptr));
        EXPECT_EQ(map.context, own());
        EXPECT_EQ(invert(map), expected);
        gst_clvideo_buffer_unmap(&map);
        EXPECT_EQ(harness.stats()["downloads"], discrete() ? guint64{1} * frame : 0);

        const Mapping after(out.get());
        EXPECT_TRUE(std::equal(expected.begin(), expected.end(), after.data(),
                               [](uint8_t was, uint8_t is) { return was + is == 255; }));
    }
    EXPECT_EQ(harness.stats()["host-copies"], 0U);
    EXPECT_EQ(harness.stats()[onDevice() ? "frames-opencl" : "frames-cpu"], 2U);
}

TEST_P(Sharing, AMapKeepsItsBufferOutOfThePool)
{
    Harness harness(on("clyuv2rgb"), caps, "video/x-raw");
    Ref<GstBuffer> first = harness.process(noise(caps));
    const GstBuffer *const held = first.get();
    GstClVideoMap map;
    ASSERT_TRUE(gst_clvideo_buffer_map(first.get(), nullptr, GST_MAP_READ, &map, nullptr));
    first.reset();
    for (int frame = 0; frame < 4; frame++)
        EXPECT_NE(harness.process(noise(caps)).get(), held);
    gst_clvideo_buffer_unmap(&map);
}

TEST_P(Sharing, WhatCannotBeMappedSaysWhy)
{
    const auto failure = [](const Ref<GstBuffer> &buffer, GstContext *in, GstMapFlags flags) {
        GstClVideoMap map;
        std::string text = failureOf([&](GError **error) {
            return gst_clvideo_buffer_map(buffer.get(), in, flags, &map, error);
        });
        gst_clvideo_buffer_unmap(&map);
        return text;
    };
    const Ref<GstBuffer> out = Harness(on("clyuv2rgb"), caps, "video/x-raw").process(noise(caps));
    EXPECT_EQ(failure(out, nullptr, GST_MAP_READ), "");
    EXPECT_TRUE(
        oneMessage({failure(out, context.get(), GST_MAP_READ)}, {"another OpenCL context"}));
    EXPECT_TRUE(oneMessage({failure(again(out), nullptr, GST_MAP_WRITE)}, {"not writable"}));
    EXPECT_TRUE(oneMessage({failure(noise(caps), nullptr, GST_MAP_READ)}, {"not the clvideo"}));
}

TEST_P(Sharing, HogBuffersAreCheckedAndLaidOut)
{
    const std::string grey = videoCaps("GRAY8", 64, 48);
    for (const std::string kind : {kGradientCaps, kBlockCaps}) {
        Harness harness(on("clhoggrad bins=7 signed=true"), grey, kind);
        const Ref<GstBuffer> out = harness.process(noise(grey));
        const Ref<GstCaps> outCaps(gst_caps_from_string(harness.outputCaps().c_str()));
        GstClVideoHog hog;
        ASSERT_TRUE(gst_clvideo_hog_map(out.get(), outCaps.get(), &hog, nullptr));
        const Mapping bytes(out.get());
        const bool blocks = kind == kBlockCaps;
        EXPECT_EQ((std::array{hog.width, hog.height, hog.bins, hog.cell_size, hog.is_signed}),
                  (blocks ? std::array{7, 5, 7, 8, 1} : std::array{64, 48, 7, 0, 1}));
        EXPECT_EQ(static_cast<const void *>(blocks ? hog.blocks : hog.votes), bytes.data());
        EXPECT_EQ(hog.bin_pairs, blocks ? nullptr : bytes.data() + 8 * 64 * 48);
        gst_clvideo_hog_unmap(&hog);

        const auto failure = [&](const Ref<GstBuffer> &buffer, const GstCaps *given) {
            return failureOf([&](GError **error) {
                return gst_clvideo_hog_map(buffer.get(), given, &hog, error);
            });
        };
        EXPECT_TRUE(oneMessage({failure(noise(100), outCaps.get())}, {"100 bytes"}));
        EXPECT_TRUE(
            oneMessage({failure(out, Ref<GstCaps>(gst_caps_from_string(grey.c_str())).get())},
                       {"not those of HOG"}));
    }
}

ON_EVERY_PATH(Sharing);

} // namespace
} // namespace clvideo::test
