// SPDX-License-Identifier: LGPL-2.1-or-later
#include "support/fixture.h"

#include <thread>

namespace clvideo::test {

ElementTest::~ElementTest()
{
    driver().reset();
    EXPECT_TRUE(driver().awaitIdle()) << driver().references << " references are left";
    EXPECT_EQ(driver().violations.exchange(0), 0);
}

std::string namedDevice()
{
    const char *named = g_getenv("GST_CLVIDEO_DEVICE");
    return named && *named ? named : "0:0";
}

void until(const std::function<bool()> &step)
{
    const auto end = std::chrono::steady_clock::now() + std::chrono::minutes(2);
    while (!step()) {
        if (std::chrono::steady_clock::now() > end)
            throw std::runtime_error("what the test waits for does not happen");
        std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
}

Ref<GstBuffer> ElementTest::noise(size_t size)
{
    // Memory that happened to be page-aligned would be wrapped instead of copied.
    std::vector<Ref<GstBuffer>> tried;
    do
        tried.emplace_back(gst_buffer_new_allocate(nullptr, size, nullptr));
    while (size > 0 && reinterpret_cast<uintptr_t>(Mapping(tried.back().get()).data()) % 4096 == 0);
    Ref<GstBuffer> buffer = std::move(tried.back());
    random.fill(Mapping(buffer.get(), GST_MAP_WRITE).data(), size);
    return buffer;
}

std::string PathTest::on(const std::string &element)
{
    return element + (onDevice() ? " backend=opencl" : " backend=cpu");
}

void PathTest::expectFrames(const Harness &harness, guint64 frames)
{
    const Stats stats = harness.stats();
    EXPECT_EQ(stats.text("backend"), onDevice() ? "opencl" : "cpu");
    EXPECT_EQ(stats["frames-opencl"], onDevice() ? frames : 0);
    EXPECT_EQ(stats["frames-cpu"], onDevice() ? 0 : frames);
    if (const char *simd = g_getenv("CLVIDEO_TEST_SIMD")) {
        EXPECT_EQ(stats.text("simd"), simd);
    }
    if (onDevice())
        EXPECT_GE(static_cast<guint64>(driver().launches), frames);
    else
        EXPECT_EQ(driver().platformQueries, 0);
}

std::string pathName(const testing::TestParamInfo<Path> &info)
{
    return std::array{"Cpu", "Shared", "Discrete"}.at(static_cast<size_t>(info.param));
}

Ref<GstBuffer> pooledCopy(Harness &harness, const Ref<GstBuffer> &buffer)
{
    Ref<GstBuffer> copy = harness.pooledBuffer();
    const Mapping from(buffer.get());
    EXPECT_EQ(gst_buffer_fill(copy.get(), 0, from.data(), from.size()), from.size());
    return copy;
}

void addCropMeta(const Ref<GstBuffer> &buffer, Rect area)
{
    GstVideoCropMeta *crop = gst_buffer_add_video_crop_meta(buffer.get());
    crop->x = area.x;
    crop->y = area.y;
    crop->width = area.width;
    crop->height = area.height;
}

bool links(const std::string &element, const std::string &inCaps, const std::string &outCaps)
{
    const Harness harness(element, "", outCaps);
    const Ref<GstCaps> caps(gst_caps_from_string(inCaps.c_str()));
    const Ref<GstCaps> common(gst_pad_peer_query_caps(harness.get()->srcpad, caps.get()));
    return !gst_caps_is_empty(common.get());
}

Ref<GstBufferPool> paddedPool(const std::string &caps, guint right, guint bottom,
                              bool namesAllocator)
{
    Ref<GstBufferPool> pool(gst_video_buffer_pool_new());
    GstStructure *config = gst_buffer_pool_get_config(pool.get());
    GstVideoAlignment padding{};
    padding.padding_right = right;
    padding.padding_bottom = bottom;
    gst_buffer_pool_config_set_params(
        config, Ref<GstCaps>(gst_caps_from_string(caps.c_str())).get(), videoInfo(caps).size, 0, 0);
    gst_buffer_pool_config_add_option(config, GST_BUFFER_POOL_OPTION_VIDEO_META);
    gst_buffer_pool_config_add_option(config, GST_BUFFER_POOL_OPTION_VIDEO_ALIGNMENT);
    gst_buffer_pool_config_set_video_alignment(config, &padding);
    if (namesAllocator)
        gst_buffer_pool_config_set_allocator(
            config, Ref<GstAllocator>(gst_allocator_find(nullptr)).get(), nullptr);
    EXPECT_TRUE(gst_buffer_pool_set_config(pool.get(), config));
    return pool;
}

Harness::AnswerAllocation offerPool(GstBufferPool *pool)
{
    return [pool](GstQuery *query) {
        guint size = 0;
        const Ref<GstStructure> config(gst_buffer_pool_get_config(pool));
        gst_buffer_pool_config_get_params(config.get(), nullptr, &size, nullptr, nullptr);
        gst_query_add_allocation_pool(query, pool, size, 0, 0);
        gst_query_add_allocation_meta(query, GST_VIDEO_META_API_TYPE, nullptr);
    };
}

std::string conversionError(const Ref<GstBuffer> &in, const std::string &inCaps,
                            const Ref<GstBuffer> &out, const std::string &outCaps,
                            reference::YuvSettings settings)
{
    const Mapping source(in.get());
    const Mapping result(out.get());
    settings.format = videoInfo(inCaps).finfo->name;
    return reference::mismatch(result.image(outCaps), videoInfo(outCaps).finfo->name,
                               reference::yuvToRgb(source.image(inCaps), settings));
}

testing::AssertionResult oneMessage(const std::vector<std::string> &messages,
                                    const std::vector<std::string> &parts)
{
    if (messages.size() != 1)
        return testing::AssertionFailure() << "got " << testing::PrintToString(messages);
    for (const std::string &part : parts) {
        if (messages[0].find(part) == std::string::npos)
            return testing::AssertionFailure() << "no \"" << part << "\" in: " << messages[0];
    }
    return testing::AssertionSuccess();
}

} // namespace clvideo::test
