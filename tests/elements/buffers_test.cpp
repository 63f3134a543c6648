// SPDX-License-Identifier: LGPL-2.1-or-later
// These tests use buffers like those that real cameras and decoders produce.
#include "support/fixture.h"

#include <cstring>

namespace clvideo::test {
namespace {

using Buffers = PathTest;
using Offsets = std::array<gsize, GST_VIDEO_MAX_PLANES>;
using Strides = std::array<gint, GST_VIDEO_MAX_PLANES>;

void addVideoMeta(const Ref<GstBuffer> &buffer, const std::string &caps, Offsets offsets,
                  Strides strides)
{
    const GstVideoInfo info = videoInfo(caps);
    gst_buffer_add_video_meta_full(buffer.get(), GST_VIDEO_FRAME_FLAG_NONE, info.finfo->format,
                                   info.width, info.height, info.finfo->n_planes, offsets.data(),
                                   strides.data());
}

// Appends a copy of part of a buffer. The copy starts at an offset in its own memory.
void appendPart(const Ref<GstBuffer> &to, const Ref<GstBuffer> &from, gsize offset, gsize size)
{
    GstAllocationParams params{};
    params.prefix = 13;
    GstBuffer *part = gst_buffer_new_allocate(nullptr, size, &params);
    gst_buffer_fill(part, 0, Mapping(from.get()).data() + offset, size);
    gst_buffer_append_memory(to.get(), gst_buffer_get_memory(part, 0));
    gst_buffer_unref(part);
}

TEST_P(Buffers, PaddedAndSplitFramesEqualTheTightOne)
{
    const std::string caps = videoCaps("NV12", 1920, 1080);
    Harness harness(on("clyuv2rgb"), caps, "video/x-raw");
    const Ref<GstBuffer> tight = noise(caps);
    const Ref<GstBuffer> converted = harness.process(again(tight));
    EXPECT_EQ(conversionError(tight, caps, converted, harness.outputCaps(), {"", {Matrix::Bt709}}),
              "");
    const std::vector<uint8_t> expected = Mapping(converted.get()).bytes();
    const auto same = [&](const Ref<GstBuffer> &in) {
        return Mapping(harness.process(again(in)).get()).bytes() == expected;
    };

    const auto relaid = [&](Offsets offsets, Strides strides) {
        Ref<GstBuffer> buffer = noise(2228224 + 2048 * 544);
        addVideoMeta(buffer, caps, offsets, strides);
        const Mapping from(tight.get());
        const Mapping to(buffer.get(), GST_MAP_WRITE);
        const HostImage source = from.image(caps);
        const HostImage target = to.image(caps);
        for (int plane = 0; plane < 2; plane++) {
            for (int y = 0; y < source.planes[plane].rows; y++)
                std::memcpy(target.row(plane, y), source.row(plane, y), 1920);
        }
        return buffer;
    };
    EXPECT_TRUE(same(relaid({0, 2228224}, {2048, 2048})));
    EXPECT_TRUE(same(relaid({gsize{1921} * 1079, 2228225}, {-1921, 1923})));

    const auto split = [&](gsize at) {
        Ref<GstBuffer> buffer(gst_buffer_new());
        appendPart(buffer, tight, 0, at);
        appendPart(buffer, tight, at, gst_buffer_get_size(tight.get()) - at);
        return buffer;
    };
    const guint64 copies = harness.stats()["host-copies"];
    const guint64 perFrame = GetParam() == Path::Shared ? 1 : 0;
    EXPECT_TRUE(same(split(gsize{1920} * 1080)));
    EXPECT_EQ(harness.stats()["host-copies"], copies + perFrame);
    EXPECT_TRUE(same(split(100001))) << "split within a plane";
    EXPECT_EQ(harness.stats()["host-copies"], copies + 2 * perFrame + 1);

    const Ref<GstBuffer> trailing(
        gst_buffer_append(gst_buffer_copy(tight.get()), noise(99).release()));
    EXPECT_TRUE(same(trailing));
    expectFrames(harness, 6);
}

TEST_P(Buffers, TrailingBytesAreNotTheSecondFieldsChroma)
{
    const std::string caps = videoCaps("NV12", 128, 6, ",interlace-mode=interleaved");
    Harness harness(on("clyuv2rgb"), caps, "video/x-raw");
    const Ref<GstBuffer> in = noise(size_t{136} * 12);
    addVideoMeta(in, caps, {0, gsize{136} * 6}, {136, 136});
    const Ref<GstBuffer> out = harness.process(again(in));
    EXPECT_EQ(conversionError(in, caps, out, harness.outputCaps()), "");
    expectFrames(harness, 1);
}

TEST_P(Buffers, PartsOfOurOwnMemoryStayInPlace)
{
    const std::string caps = videoCaps("NV12", 128, 48);
    Harness harness(on("clyuv2rgb"), videoCaps("NV12", 128, 96), "video/x-raw");
    const Ref<GstBuffer> whole = pooledCopy(harness, noise(videoCaps("NV12", 128, 96)));
    const Ref<GstBuffer> part(
        gst_buffer_copy_region(whole.get(), GST_BUFFER_COPY_MEMORY, 1001, videoInfo(caps).size));

    harness.setInput(caps);
    const Ref<GstBuffer> out = harness.process(again(part));
    EXPECT_EQ(conversionError(part, caps, out, harness.outputCaps()), "");
    EXPECT_EQ(harness.stats().text("import-route"), onDevice() ? "pool" : "host");
    expectFrames(harness, 1);
}

TEST_P(Buffers, CropEqualsConvertThenCrop)
{
    for (const char *format : {"I420", "UYVY"}) {
        const std::string element = on("clyuv2rgb") + " chroma-resampler=linear";
        const std::string stored = videoCaps(format, 200, 60);
        const Ref<GstBuffer> frame = noise(stored);
        Harness whole(element, stored, "video/x-raw");
        const Ref<GstBuffer> uncropped = whole.process(again(frame));
        const Mapping mapping(uncropped.get());

        Harness harness(element, videoCaps(format, 131, 33), "video/x-raw");
        for (const auto &[x, y] : {std::pair{0, 0}, {8, 4}, {3, 5}, {69, 27}}) {
            Ref<GstBuffer> in(gst_buffer_copy(frame.get()));
            gst_buffer_add_video_meta(in.get(), GST_VIDEO_FRAME_FLAG_NONE,
                                      videoInfo(stored).finfo->format, 200, 60);
            addCropMeta(in, {x, y, 131, 33});
            const Ref<GstBuffer> out = harness.process(std::move(in));

            HostImage expected = mapping.image(whole.outputCaps());
            expected.data[0] = expected.row(0, y) + ptrdiff_t{4} * x;
            expected.planes[0] = {expected.planes[0].stride, 4 * 131, 33};
            EXPECT_EQ(reference::mismatch(Mapping(out.get()).image(harness.outputCaps()), expected),
                      "")
                << format << " at " << x << "," << y;
            EXPECT_EQ(gst_buffer_get_video_crop_meta(out.get()), nullptr);
        }
        expectFrames(harness, 4);
    }
}

TEST_P(Buffers, ACropThatTheCapsDoNotShowGoesOnDownstream)
{
    const std::string caps = videoCaps("I420", 64, 48);
    Harness harness(on("clyuv2rgb"), caps, "video/x-raw");
    const Ref<GstBuffer> in = noise(caps);
    addCropMeta(in, {4, 2, 40, 30});
    const Ref<GstBuffer> out = harness.process(again(in));

    EXPECT_EQ(conversionError(in, caps, out, harness.outputCaps()), "");
    const GstVideoCropMeta *crop = gst_buffer_get_video_crop_meta(out.get());
    ASSERT_NE(crop, nullptr);
    EXPECT_EQ((std::array{crop->x, crop->y, crop->width, crop->height}),
              (std::array{4U, 2U, 40U, 30U}));
    expectFrames(harness, 1);
}

TEST_P(Buffers, ImpossibleMetasAreRefusedByName)
{
    const std::string caps = videoCaps("NV12", 64, 48);
    Harness harness(on("clyuv2rgb"), caps, "video/x-raw");
    const auto complaint = [&](const std::string &metaCaps, Offsets offsets, Strides strides,
                               std::optional<Rect> crop = {}) {
        Ref<GstBuffer> in = noise(caps);
        addVideoMeta(in, metaCaps, offsets, strides);
        if (crop)
            addCropMeta(in, *crop);
        EXPECT_EQ(harness.push(std::move(in)), GST_FLOW_OK);
        EXPECT_EQ(harness.pull(), nullptr);
        return harness.warnings();
    };
    EXPECT_TRUE(oneMessage(complaint(caps, {0, 3072}, {32, 64}), {"stride of 32"}));
    EXPECT_TRUE(oneMessage(complaint(caps, {0, 3072}, {-64, 64}), {"stride of -64"}));
    EXPECT_TRUE(oneMessage(complaint(caps, {0, 3073}, {64, 64}), {"4608", "4609"}));
    EXPECT_TRUE(oneMessage(complaint(caps, {0, G_MAXSIZE}, {64, 64}), {"2 GiB"}));
    EXPECT_TRUE(oneMessage(complaint(caps, {0, 3072}, {G_MAXINT, 64}), {"2 GiB"}));
    EXPECT_TRUE(oneMessage(complaint(videoCaps("NV12", 32, 48), {0, 3072}, {64, 64}), {"32x48"}));
    EXPECT_TRUE(oneMessage(complaint(videoCaps("NV21", 64, 48), {0, 3072}, {64, 64}), {"NV12"}));
    EXPECT_TRUE(oneMessage(complaint(caps, {0, 3072}, {64, 64}, Rect{1, 0, 64, 48}), {"crop"}));
    EXPECT_EQ(harness.stats()["frames-dropped"], 8U);
}

TEST_P(Buffers, CutFramesAreDroppedAndNamed)
{
    const std::string caps = videoCaps("YUY2", 64, 48);
    Harness harness(on("clyuv2rgb"), caps, "video/x-raw");
    const std::map<int, size_t> cuts = {{40, 0}, {41, 100}, {42, 6143}};
    for (int frame = 0; frame < 100; frame++) {
        if (cuts.count(frame) != 0) {
            ASSERT_EQ(harness.push(noise(cuts.at(frame))), GST_FLOW_OK);
            EXPECT_EQ(harness.pull(), nullptr);
            EXPECT_TRUE(oneMessage(harness.warnings(),
                                   {" " + std::to_string(cuts.at(frame)) + " bytes", "6144"}));
            continue;
        }
        const Ref<GstBuffer> in = noise(caps);
        const Ref<GstBuffer> out = harness.process(again(in));
        ASSERT_EQ(conversionError(in, caps, out, harness.outputCaps()), "");
        EXPECT_EQ(GST_BUFFER_IS_DISCONT(out.get()), frame == 43);
    }
    gst_harness_push_event(harness.get(), gst_event_new_eos());
    EXPECT_TRUE(harness.errors().empty());
    EXPECT_EQ(harness.stats()["frames-dropped"], 3U);
    expectFrames(harness, 97);
}

TEST_P(Buffers, ThirtyCutFramesInARowAreAnError)
{
    const std::string caps = videoCaps("YUY2", 64, 48);
    Harness harness(on("clyuv2rgb"), caps, "video/x-raw");
    for (int run = 0; run < 2; run++) {
        harness.process(noise(caps));
        for (int frame = 0; frame < 29; frame++)
            ASSERT_EQ(harness.push(noise(100)), GST_FLOW_OK);
    }
    EXPECT_EQ(harness.push(noise(100)), GST_FLOW_ERROR);
    EXPECT_TRUE(oneMessage(harness.errors(), {"30", "100 bytes", "6144"}));
    expectFrames(harness, 2);
}

TEST_P(Buffers, AStreamWithNoWholeFrameIsAnError)
{
    Harness harness(on("clyuv2rgb"), videoCaps("YUY2", 64, 48), "video/x-raw");
    ASSERT_EQ(harness.push(noise(100)), GST_FLOW_OK);
    gst_harness_push_event(harness.get(), gst_event_new_eos());
    EXPECT_TRUE(oneMessage(harness.errors(), {"without one whole frame", "100 bytes", "6144"}));
}

struct CameraMeta {
    GstMeta meta;
    int exposure;
};

const GstMetaInfo *cameraMeta(const std::string &name, const char *tag)
{
    if (const GstMetaInfo *known = gst_meta_get_info(name.c_str()))
        return known;
    std::array<const gchar *, 2> tags = {tag, nullptr};
    const auto init = [](GstMeta *, gpointer, GstBuffer *) -> gboolean { return TRUE; };
    const auto copy = [](GstBuffer *to, GstMeta *from, GstBuffer *, GQuark, gpointer) -> gboolean {
        reinterpret_cast<CameraMeta *>(gst_buffer_add_meta(to, from->info, nullptr))->exposure =
            reinterpret_cast<CameraMeta *>(from)->exposure;
        return TRUE;
    };
    return gst_meta_register(gst_meta_api_type_register((name + "API").c_str(), tags.data()),
                             name.c_str(), sizeof(CameraMeta), init, nullptr, copy);
}

TEST_P(Buffers, TimesFlagsAndMetasPassThrough)
{
    const std::string caps = videoCaps("YUY2", 64, 48);
    Harness harness(on("clyuv2rgb"), caps, "video/x-raw");
    const std::array metas = {cameraMeta("UntaggedMeta", nullptr),
                              cameraMeta("TaggedMeta", "video")};
    constexpr guint kFlags =
        GST_BUFFER_FLAG_GAP | GST_BUFFER_FLAG_MARKER | GST_VIDEO_BUFFER_FLAG_TFF;

    const Ref<GstBuffer> in = noise(caps);
    const Ref<GstBuffer> parent = noise(1);
    in->pts = 11;
    in->dts = 12;
    in->duration = 13;
    in->offset = 14;
    in->offset_end = 15;
    GST_BUFFER_FLAG_SET(in.get(), kFlags);
    for (const GstMetaInfo *info : metas)
        reinterpret_cast<CameraMeta *>(gst_buffer_add_meta(in.get(), info, nullptr))->exposure =
            250;
    gst_buffer_add_video_region_of_interest_meta(in.get(), "face", 1, 2, 3, 4);
    gst_buffer_add_parent_buffer_meta(in.get(), parent.get());

    const Ref<GstBuffer> out = harness.process(again(in));
    EXPECT_EQ((std::array{out->pts, out->dts, out->duration, out->offset, out->offset_end}),
              (std::array<guint64, 5>{11, 12, 13, 14, 15}));
    EXPECT_EQ(GST_BUFFER_FLAGS(out.get()) & kFlags, kFlags);
    for (const GstMetaInfo *info : metas) {
        const auto *meta =
            reinterpret_cast<CameraMeta *>(gst_buffer_get_meta(out.get(), info->api));
        EXPECT_TRUE(meta && meta->exposure == 250) << g_type_name(info->api);
    }
    EXPECT_NE(gst_buffer_get_video_region_of_interest_meta(out.get()), nullptr);

    // The camera gets its buffers back while the output still exists.
    EXPECT_EQ(gst_buffer_get_parent_buffer_meta(out.get()), nullptr);
    EXPECT_EQ(GST_MINI_OBJECT_REFCOUNT_VALUE(in.get()), 1);
    EXPECT_EQ(conversionError(in, caps, out, harness.outputCaps()), "");
    expectFrames(harness, 1);
}

ON_EVERY_PATH(Buffers);

} // namespace
} // namespace clvideo::test
