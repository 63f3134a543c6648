// SPDX-License-Identifier: LGPL-2.1-or-later
// These tests need a kernel with vivid, a dma-heap and udmabuf. `tools/test dmabuf` boots one.
#include "support/dmabuf.h"

#include <gst/allocators/gstdmabuf.h>

#include <fstream>
#include <set>

namespace clvideo::test {
namespace {

// These are the two vivid cameras that tests/vm/init creates.
constexpr const char *kScattered = "/dev/video0";
constexpr const char *kContiguous = "/dev/video1";
constexpr guint64 kFrames = 12;

std::string exporterOf(const Ref<GstBuffer> &buffer)
{
    const int descriptor = gst_dmabuf_memory_get_fd(gst_buffer_peek_memory(buffer.get(), 0));
    std::ifstream facts("/proc/self/fdinfo/" + std::to_string(descriptor));
    std::string word;
    while (facts >> word && word != "exp_name:")
        continue;
    facts >> word;
    return word;
}

class Camera : public WayTest {
protected:
    // Each frame must give the same output as a copy of it in system memory.
    static void film(const std::string &element, const std::string &caps, const char *camera)
    {
        const Pipeline pipeline("v4l2src io-mode=dmabuf num-buffers=" + std::to_string(kFrames) +
                                " device=" + camera + " ! " + caps + " ! " + element + backend() +
                                " name=it qos=false ! fakesink name=sink");
        std::vector<Ref<GstBuffer>> inputs;
        std::vector<std::vector<uint8_t>> outputs;
        std::set<int> descriptors;
        std::string agreed;
        pipeline.watch("it", [&](GstBuffer *buffer) {
            GstMemory *memory = gst_buffer_peek_memory(buffer, 0);
            ASSERT_TRUE(gst_is_dmabuf_memory(memory));
            descriptors.insert(gst_dmabuf_memory_get_fd(memory));
            const Mapping bytes(buffer);
            inputs.emplace_back(gst_buffer_new_allocate(nullptr, bytes.size(), nullptr));
            gst_buffer_fill(inputs.back().get(), 0, bytes.data(), bytes.size());
            const Ref<GstCaps> current(gst_pad_get_current_caps(
                Ref<GstPad>(gst_element_get_static_pad(pipeline.element("it").get(), "sink"))
                    .get()));
            agreed = Ref<gchar>(gst_caps_to_string(current.get())).get();
        });
        pipeline.watch("sink",
                       [&](GstBuffer *buffer) { outputs.push_back(Mapping(buffer).bytes()); });
        ASSERT_EQ(pipeline.play(), "");

        EXPECT_LE(descriptors.size(), 4U);
        expectWay(pipeline.stats("it"), kFrames, kFrames, descriptors.size());
        ASSERT_EQ(outputs.size(), kFrames);
        EXPECT_NE(outputs.front(), outputs.back());
        Harness plain(element + " backend=cpu", agreed, "video/x-raw");
        for (size_t frame = 0; frame < kFrames; frame++)
            EXPECT_TRUE(Mapping(plain.process(again(inputs[frame])).get()).bytes() ==
                        outputs[frame])
                << frame;
    }

    static const char *camera() { return GetParam().device ? kContiguous : kScattered; }
};

TEST_P(Camera, FeedsClYuv2Rgb)
{
    film("clyuv2rgb", "video/x-raw,format=UYVY,width=320,height=180", camera());
}

TEST_P(Camera, FeedsClDebayer)
{
    film("cldebayer", "video/x-bayer,format=bggr,width=320,height=180", camera());
}

INSTANTIATE_TEST_SUITE_P(By, Camera,
                         testing::Values(kOnCpu, kByHostPointer, kByExternalMemory, kByArmImport,
                                         Way{"Vivante", "vivante", "vivante-wrap"}),
                         testing::PrintToStringParamName());

class Capture : public ElementTest {};

// This test follows the method in the boards' pages of the manual.
TEST_F(Capture, DeepBayerComesThroughAPipe)
{
    const std::unique_ptr<FILE, decltype(&pclose)> pipe(
        popen("v4l2-ctl -d /dev/video0 --set-fmt-video=width=320,height=180,pixelformat=BG10 "
              "--stream-mmap --stream-count=3 --stream-to=-",
              "r"),
        pclose);
    const Pipeline pipeline(
        "fdsrc fd=" + std::to_string(fileno(pipe.get())) +
        " ! rawvideoparse format=gray8 width=640 height=180 framerate=30/1 ! "
        "capssetter replace=true join=false caps=" +
        bayerCaps("bggr10le", 320, 180) +
        " ! cldebayer name=it backend=cpu ! video/x-raw,format=RGB ! fakesink name=sink");
    const std::vector<uint8_t> rgb = pipeline.playForLastBuffer("sink");
    EXPECT_EQ(pipeline.stats("it")["frames-cpu"], 3U);
    // The second of the colour bars is yellow, at 75%.
    const uint8_t *pixel = &rgb.at(size_t{3} * (170 * 320 + 60));
    EXPECT_NEAR(pixel[0], 191, 2);
    EXPECT_NEAR(pixel[1], 191, 2);
    EXPECT_NEAR(pixel[2], 0, 2);
}

class Export : public WayTest {
protected:
    void convert(Harness &harness, const std::string &exporter)
    {
        for (int frame = 0; frame < 3; frame++) {
            const Ref<GstBuffer> plain = noise(caps);
            const Ref<GstBuffer> out = harness.process(pooledCopy(harness, plain));
            ASSERT_TRUE(isDmabuf(out));
            EXPECT_EQ(exporterOf(out), exporter);
            EXPECT_EQ(conversionError(plain, caps, out, rgb), "");
        }
        const Stats stats = harness.stats();
        EXPECT_EQ(stats[GetParam().onDevice() ? "frames-opencl" : "frames-cpu"], 3U);
        EXPECT_EQ(stats["host-copies"], 0U);
        EXPECT_EQ(stats["imports"], GetParam().imports() ? 1U : 0U);
    }

    const std::string caps = videoCaps("NV12", 96, 50);
    const std::string rgb = videoCaps("BGRx", 96, 50);
    const std::string dmabufs = withDmabufFeature("video/x-raw");
};

// This class hides a device node until it goes out of scope.
class Hidden {
public:
    explicit Hidden(const std::string &path) : path_(path)
    {
        std::filesystem::rename(path, path + "-hidden");
    }
    ~Hidden() { g_rename((path_ + "-hidden").c_str(), path_.c_str()); }

private:
    std::string path_;
};

TEST_P(Export, ComesFromAHeapOrElseUdmabuf)
{
    {
        Harness harness("clyuv2rgb" + backend(), caps, dmabufs);
        convert(harness, "system");
    }
    const Hidden heaps("/dev/dma_heap");
    Harness harness("clyuv2rgb" + backend(), caps, dmabufs);
    convert(harness, "udmabuf");

    const Hidden udmabuf("/dev/udmabuf");
    EXPECT_FALSE(links("clyuv2rgb", caps, dmabufs));
}

TEST_P(Export, PassesOverAPoolOfOtherMemory)
{
    const Ref<GstBufferPool> pool = paddedPool(rgb, 0, 0, true);
    Harness harness("clyuv2rgb" + backend(), caps, dmabufs, offerPool(pool.get()));
    convert(harness, "system");
}

TEST_P(Export, FollowsAnAllocatorThatNamesDmabufs)
{
    Harness harness("clyuv2rgb" + backend(), caps, "video/x-raw", [](GstQuery *query) {
        gst_query_add_allocation_param(query, Ref<GstAllocator>(gst_dmabuf_allocator_new()).get(),
                                       nullptr);
    });
    convert(harness, "system");
}

#if GST_CHECK_VERSION(1, 24, 0)
TEST_P(Export, TakesDrmCaps)
{
    Harness harness("clyuv2rgb" + backend(), caps,
                    dmabufs + ",format=DMA_DRM,drm-format={AB24,XR24}");
    convert(harness, "system");
    EXPECT_NE(harness.outputCaps().find("XR24"), std::string::npos);
}
#endif

INSTANTIATE_TEST_SUITE_P(By, Export,
                         testing::Values(kOnCpu, kByHostPointer, kByExternalMemory, kByArmImport),
                         testing::PrintToStringParamName());

} // namespace
} // namespace clvideo::test
