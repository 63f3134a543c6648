// SPDX-License-Identifier: LGPL-2.1-or-later
// cldebayer scales into the size and the format that downstream asks for.
#include "elements/cldebayer_fixture.h"
#include "image/transform.h"

#include <set>

namespace clvideo::test {
namespace {

using Bytes = std::vector<uint8_t>;

class ClDebayerScaling : public DebayerTest {
protected:
    // Expects a flat colour inside the rectangle, and black around it.
    static std::string borderError(Harness &harness, const Raw &raw, const Rect &inner)
    {
        const Ref<GstBuffer> out = harness.process(again(raw.buffer));
        return reference::mismatch(
            Mapping(out.get()).image(harness.outputCaps()), "BGRx", [&](int x, int y) {
                return intersection(inner, {x, y, 1, 1}).empty() ? Rgb{} : Rgb{200, 100, 50};
            });
    }

    Raw orange(int width, int height)
    {
        return paint(
            "rggb",
            [](int, int) {
                return Sensor{200, 100, 50};
            },
            width, height);
    }

    // Returns the largest difference between two frames' samples, as RGB or YUV of 16 bits.
    static int difference(const Ref<GstBuffer> &first, const Ref<GstBuffer> &second,
                          const std::string &caps)
    {
        GstVideoInfo info = videoInfo(caps);
        const GstVideoFormatInfo &format = *info.finfo;
        const bool deep = gst_video_format_get_info(format.unpack_format)->bits > 8;
        const auto samplesOf = [&](const Ref<GstBuffer> &buffer) {
            GstVideoFrame frame;
            EXPECT_TRUE(gst_video_frame_map(&frame, &info, buffer.get(), GST_MAP_READ));
            std::vector<int> samples;
            std::vector<uint16_t> row(size_t{4} * (info.width + 8));
            for (int y = 0; y < info.height; y++) {
                format.unpack_func(&format, GST_VIDEO_PACK_FLAG_NONE, row.data(), frame.data,
                                   frame.info.stride, 0, y, info.width);
                const auto *bytes = reinterpret_cast<const uint8_t *>(row.data());
                for (int at = 0; at < 4 * info.width; at++)
                    samples.push_back(deep ? row[at] : bytes[at] * 257);
            }
            gst_video_frame_unmap(&frame);
            return samples;
        };
        const std::vector<int> one = samplesOf(first);
        const std::vector<int> other = samplesOf(second);
        int largest = 0;
        for (size_t at = 0; at < one.size(); at++)
            largest = std::max(largest, std::abs(one[at] - other[at]));
        return largest;
    }

    // Compares one pass with demosaicing into the format `between`, and running clconvertscale.
    void expectSameAsTwoElements(const Raw &raw, const std::string &out,
                                 const std::string &between = "ARGB64")
    {
        SCOPED_TRACE(out);
        Harness one(on("cldebayer"), raw.caps(), out);
        const Ref<GstBuffer> result = one.process(again(raw.buffer));
        Harness two("cldebayer backend=cpu ! video/x-raw,format=" + between +
                        " ! clconvertscale name=it backend=cpu method=auto",
                    raw.caps(), one.outputCaps());
        // Each way may round to another code of the component that has the fewest bits.
        const GstVideoFormatInfo &format = *videoInfo(one.outputCaps()).finfo;
        const guint bits = std::min(
            *std::min_element(format.depth, format.depth + std::min(format.n_components, 3U)), 8U);
        EXPECT_LE(difference(result, two.process(again(raw.buffer)), one.outputCaps()),
                  257 * (bits < 8 ? (256 >> bits) + 1 : 1));
        expectFrames(one, 1);
    }
};

ON_EVERY_PATH(ClDebayerScaling);

TEST_P(ClDebayerScaling, ScalesAsClConvertScaleDoes)
{
    const Raw raw = rawNoise("grbg", 96, 48, 96);
    for (const char *size : {"width=64,height=32", "width=20,height=10", "width=120,height=80"}) {
        expectSameAsTwoElements(raw, std::string("video/x-raw,format=BGRx,") + size);
        expectSameAsTwoElements(raw, std::string("video/x-raw,format=NV12,") + size, "I420");
    }
}

TEST_P(ClDebayerScaling, ChromaFollowsItsSite)
{
    const Raw raw = rawNoise("rggb", 64, 16, 64);
    for (const std::string site : {"jpeg", "mpeg2", "cosited"})
        expectSameAsTwoElements(raw, "video/x-raw,format=I420,chroma-site=" + site, "I420");
    expectSameAsTwoElements(raw, "video/x-raw,format=YUY2,chroma-site=mpeg2");
}

TEST_P(ClDebayerScaling, APanPastTheEdgeIsScaledIntoAFixedSize)
{
    const Raw raw = orange(160, 120);
    Harness harness(on("cldebayer") + " crop=<0,0,64,48>", raw.caps(),
                    "video/x-raw,width=64,height=48");
    EXPECT_EQ(borderError(harness, raw, {0, 0, 64, 48}), "");
    const std::string caps = harness.outputCaps();

    set(harness, "crop", "<98,72,64,48>");
    EXPECT_EQ(borderError(harness, raw, {1, 0, 62, 48}), "");
    const int builds = driver().builds;
    set(harness, "crop", "<128,108,64,48>");
    EXPECT_EQ(borderError(harness, raw, {0, 12, 64, 24}), "");
    set(harness, "crop", "<>");
    EXPECT_EQ(borderError(harness, raw, {0, 0, 64, 48}), "");
    EXPECT_EQ(driver().builds, builds);
    EXPECT_TRUE(harness.warnings().empty());

    // One column is less than a square.
    set(harness, "binning", "2");
    set(harness, "crop", "<159,0,64,48>");
    EXPECT_EQ(borderError(harness, raw, {}), "");
    EXPECT_EQ(borderError(harness, raw, {}), "");
    EXPECT_TRUE(oneMessage(harness.warnings(), {"binning=2", "black"}));
    set(harness, "crop", "<96,0,64,48>");
    EXPECT_EQ(borderError(harness, raw, {0, 0, 64, 48}), "");
    EXPECT_EQ(harness.outputCaps(), caps);
    EXPECT_TRUE(harness.errors().empty());
    expectFrames(harness, 7);
}

TEST_P(ClDebayerScaling, BinningThatIsLargerThanTheFrameGivesBlack)
{
    const Raw raw = orange(8, 2);
    Harness harness(on("cldebayer"), raw.caps(), "video/x-raw");
    EXPECT_EQ(borderError(harness, raw, {0, 0, 8, 2}), "");
    set(harness, "binning", "4");
    EXPECT_EQ(borderError(harness, raw, {}), "");
    EXPECT_TRUE(oneMessage(harness.warnings(), {"binning=4", "black"}));
    expectFrames(harness, 2);
}

class ClDebayerScalingOnCpu : public ClDebayerScaling {};
INSTANTIATE_TEST_SUITE_P(On, ClDebayerScalingOnCpu, testing::Values(Path::Cpu), pathName);

TEST_P(ClDebayerScalingOnCpu, EveryFormatOfTheTemplateIsWritten)
{
    const Raw raw = rawNoise("bggr", 48, 8, 48);
    const Harness any("cldebayer", "", "ANY");
    const Ref<GstPad> source(gst_element_get_static_pad(any.element(), "src"));
    const Ref<GstCaps> all(gst_caps_normalize(gst_pad_get_pad_template_caps(source.get())));
    std::set<std::string> names;
    for (guint index = 0; index < gst_caps_get_size(all.get()); index++)
        names.insert(gst_structure_get_string(gst_caps_get_structure(all.get(), index), "format"));
    names.erase("DMA_DRM");
    for (const char *name : {"RGB16", "YUY2", "P010_10LE", "Y444", "v210", "GBR"})
        EXPECT_EQ(names.count(name), 1U) << name;
    for (const std::string &name : names)
        expectSameAsTwoElements(raw, "video/x-raw,format=" + name);
}

TEST_P(ClDebayerScalingOnCpu, NoSettingEndsTheStream)
{
    const Raw raw = orange(40, 30);
    for (const char *out : {"video/x-raw", "video/x-raw,width=16,height=12",
                            "video/x-raw,format=NV12,width=64", "video/x-raw,height=[8,16]"}) {
        Harness harness(on("cldebayer"), raw.caps(), out);
        const Bytes dice = Mapping(noise(size_t{5} * 100).get()).bytes();
        for (const uint8_t *die = dice.data(); die != dice.data() + dice.size(); die += 5) {
            const std::string crop =
                "<" + std::to_string(die[0] % 50 - 5) + "," + std::to_string(die[1] % 40 - 5) +
                "," + std::to_string(die[2] % 48) + "," + std::to_string(die[3] % 12) + ">";
            harness.set("crop", crop);
            harness.set("binning", std::to_string(1 << die[4] % 3));
            ASSERT_EQ(harness.push(again(raw.buffer)), GST_FLOW_OK) << out << " " << crop;
            ASSERT_NE(harness.pull(), nullptr);
        }
        expectFrames(harness, 100);
    }
}

TEST_P(ClDebayerScalingOnCpu, MetasAndNavigationFollowThePicture)
{
    const Raw raw = orange(160, 120);
    gst_buffer_add_video_region_of_interest_meta(raw.buffer.get(), "part", 36, 24, 16, 8);
    // The crop is binned to 64x32, halved, and put between borders of 8 rows.
    Harness harness(on("cldebayer") + " binning=2 crop=<20,8,128,64>", raw.caps(),
                    "video/x-raw,width=32,height=32");
    const Ref<GstBuffer> out = harness.process(again(raw.buffer));
    const auto *region = gst_buffer_get_video_region_of_interest_meta_id(out.get(), 0);
    ASSERT_NE(region, nullptr);
    EXPECT_EQ((std::array{region->x, region->y, region->w, region->h}),
              (std::array{4U, 12U, 4U, 2U}));
    EXPECT_EQ(harness.pointUpstream(4, 12), std::pair(36.0, 24.0));
}

TEST_P(ClDebayerScalingOnCpu, DownstreamThatLeavesTheChoiceGetsThePicturesOwnSize)
{
    const Raw raw = orange(96, 48);
    for (const auto &[out, width, height] :
         {std::tuple{"video/x-raw,width=32,height=32; video/x-raw", 96, 48},
          {"video/x-raw,pixel-aspect-ratio=2/1", 96, 48},
          {"video/x-raw,width=48", 48, 24},
          {"video/x-raw,width=[1,24]", 24, 12}}) {
        Harness harness(on("cldebayer"), raw.caps(), out);
        EXPECT_EQ(borderError(harness, raw, {0, 0, width, height}), "") << out;
        const GstVideoInfo info = videoInfo(harness.outputCaps());
        EXPECT_EQ(std::pair(info.width, info.height), std::pair(width, height)) << out;
    }
}

TEST_P(ClDebayerScalingOnCpu, APanKeepsThePixelAspectThatDownstreamGave)
{
    const Raw raw = orange(160, 120);
    Harness harness(on("cldebayer") + " crop=<0,0,64,48>", raw.caps(),
                    "video/x-raw,width=64,height=48,pixel-aspect-ratio=2/1");
    EXPECT_EQ(borderError(harness, raw, {0, 0, 64, 48}), "");
    set(harness, "crop", "<98,72,64,48>");
    EXPECT_EQ(borderError(harness, raw, {1, 0, 62, 48}), "");
}

TEST_P(ClDebayerScalingOnCpu, InterlacedFramesAreLeftToALaterScaler)
{
    const std::string in = videoCaps("GRAY8", 64, 48, ",interlace-mode=interleaved");
    const std::string out = videoCaps("GRAY8", 32, 24);
    Harness alone("cldebayer backend=cpu", in, out);
    EXPECT_EQ(alone.push(noise(in)), GST_FLOW_NOT_NEGOTIATED);
    Harness both("cldebayer name=it backend=cpu ! clconvertscale backend=cpu", in, out);
    EXPECT_EQ(both.push(noise(in)), GST_FLOW_OK);
}

TEST(ClDebayerElement, ASourceWithoutCapsNeedsNoPixelAspectRatio)
{
    for (const std::string rest :
         {"", "video/x-raw,format=ARGB64 ! clconvertscale backend=cpu ! "}) {
        for (const int side : {16, 8}) {
            const Pipeline pipeline(
                "fakesrc num-buffers=1 sizetype=fixed sizemax=256 filltype=zero ! " +
                bayerCaps("rggb", 16, 16) + " ! cldebayer backend=cpu ! " + rest +
                videoCaps("RGB", side, side, ",pixel-aspect-ratio=1/1") + " ! fakesink name=sink");
            EXPECT_EQ(pipeline.playForLastBuffer("sink").size(), 3U * side * side) << rest;
        }
    }
}

TEST(ClDebayerElement, ACameraWithAModeOfTheRightSizeIsNotScaled)
{
    const std::string modes = bayerCaps("rggb", 128, 96) + "; " + bayerCaps("rggb", 64, 48);
    for (const auto &[width, chosen] : {std::pair{64, 64}, {32, 128}}) {
        const Pipeline pipeline("videotestsrc num-buffers=1 ! " + modes +
                                " ! cldebayer name=it backend=cpu ! " +
                                videoCaps("RGB", width, width * 3 / 4) + " ! fakesink");
        const Ref<GstPad> sink(gst_element_get_static_pad(pipeline.element("it").get(), "sink"));
        int taken = 0;
        pipeline.watch("it", [&](GstBuffer *) {
            const Ref<GstCaps> caps(gst_pad_get_current_caps(sink.get()));
            gst_structure_get_int(gst_caps_get_structure(caps.get(), 0), "width", &taken);
        });
        EXPECT_EQ(pipeline.play(), "");
        EXPECT_EQ(taken, chosen);
    }
}

} // namespace
} // namespace clvideo::test
