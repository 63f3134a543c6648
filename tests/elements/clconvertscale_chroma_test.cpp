// SPDX-License-Identifier: LGPL-2.1-or-later
// These tests check that chroma stays with its luma. They use no filter of the reference.
#include "support/fixture.h"

#include <cmath>

namespace clvideo::test {
namespace {

using Point = std::array<double, 2>;

constexpr int kSide = 64;

struct Site {
    const char *name;
    std::array<bool, 2> cosited;
};

constexpr std::array<Site, 3> kSites = {
    {{"jpeg", {false, false}}, {"mpeg2", {true, false}}, {"cosited", {true, true}}}};

// Calls visit(sample, position) for each sample of a component. Pixel 0 spans 0 to 1.
template <typename Visit>
void eachSample(const Ref<GstBuffer> &buffer, const std::string &caps, const Site &site,
                int component, const Visit &visit)
{
    const GstVideoInfo info = videoInfo(caps);
    const Mapping bytes(buffer.get(), GST_MAP_READWRITE);
    const auto position = [&](int axis, int index) {
        const int factor = 1 << (axis == 0 ? info.finfo->w_sub : info.finfo->h_sub)[component];
        return index * factor + (site.cosited[axis] ? 0.5 : factor / 2.0);
    };
    for (int y = 0; y < GST_VIDEO_INFO_COMP_HEIGHT(&info, component); y++) {
        uint8_t *sample = bytes.data() + GST_VIDEO_INFO_COMP_OFFSET(&info, component) +
                          ptrdiff_t{y} * GST_VIDEO_INFO_COMP_STRIDE(&info, component);
        for (int x = 0; x < GST_VIDEO_INFO_COMP_WIDTH(&info, component); x++) {
            visit(*sample, Point{position(0, x), position(1, y)});
            sample += GST_VIDEO_INFO_COMP_PSTRIDE(&info, component);
        }
    }
}

class ChromaPlace : public PathTest {
protected:
    // Returns how far the centre of a blob in the chroma is from the same blob's in the luma.
    double shift(const std::string &settings, const std::string &from, const Site &fromSite,
                 const std::string &to, const Site &toSite)
    {
        const std::string in = videoCaps(from, kSide, kSide, ",chroma-site=") + fromSite.name;
        const Ref<GstBuffer> frame = noise(in);
        for (int component = 0; component < 3; component++) {
            eachSample(frame, in, fromSite, component, [](uint8_t &sample, Point at) {
                const double distance = std::hypot(at[0] - 30.3, at[1] - 33.1);
                sample =
                    static_cast<uint8_t>(std::lround(240 * std::exp(-distance * distance / 60)));
            });
        }
        Harness harness(on("clconvertscale") + " " + settings, in,
                        "video/x-raw,format=" + to + ",chroma-site=" + toSite.name);
        const Ref<GstBuffer> out(gst_buffer_copy_deep(harness.process(again(frame)).get()));
        frames_ += harness.stats()[onDevice() ? "frames-opencl" : "frames-cpu"];

        std::array<Point, 2> centres{};
        for (int component = 0; component < 2; component++) {
            double total = 0;
            Point &centre = centres[component];
            eachSample(out, harness.outputCaps(), toSite, component, [&](uint8_t sample, Point at) {
                total += sample;
                centre = {centre[0] + sample * at[0], centre[1] + sample * at[1]};
            });
            centre = {centre[0] / total, centre[1] / total};
        }
        return std::hypot(centres[0][0] - centres[1][0], centres[0][1] - centres[1][1]);
    }

    // Rounding hundreds of samples moves their centre by about 0.01 pixel. The smallest fault that
    // a wrong site can cause is half a pixel.
    static constexpr double kLimit = 0.1;
    guint64 frames_ = 0;
};

TEST_P(ChromaPlace, StaysInEveryDirection)
{
    for (const char *format : {"I420", "YUY2"}) {
        for (const Site &site : kSites) {
            for (const std::string direction :
                 {"horiz", "vert", "180", "90r", "90l", "ul-lr", "ur-ll"}) {
                EXPECT_LT(shift("video-direction=" + direction, format, site, format, site), kLimit)
                    << format << " " << site.name << " " << direction;
            }
        }
    }
    EXPECT_EQ(frames_, 42U);
}

TEST_P(ChromaPlace, StaysInAnOddCropAndUnderAnotherSite)
{
    const std::vector<const char *> formats =
        onDevice() ? std::vector{"I420"} : std::vector{"I420", "YUY2", "Y41B"};
    for (const char *from : formats) {
        for (const char *to : formats) {
            for (size_t sites = 0; sites < 9; sites++) {
                for (const std::string crop : {"<0,0,64,60>", "<3,1,60,60>"}) {
                    EXPECT_LT(shift("crop=\"" + crop + "\"", from, kSites[sites / 3], to,
                                    kSites[sites % 3]),
                              kLimit)
                        << from << " " << kSites[sites / 3].name << " to " << to << " "
                        << kSites[sites % 3].name << " " << crop;
                }
            }
        }
    }
    EXPECT_EQ(frames_, 18 * formats.size() * formats.size());
}

INSTANTIATE_TEST_SUITE_P(On, ChromaPlace, testing::Values(Path::Cpu, Path::Discrete), pathName);

class LastChromaRow : public PathTest {
protected:
    // Returns a copy of the frame with longer rows, as GStreamer itself makes it.
    Ref<GstBuffer> restrided(const Ref<GstBuffer> &frame)
    {
        GstVideoInfo info = videoInfo(caps);
        GstVideoInfo wider = info;
        GstVideoAlignment alignment{};
        alignment.padding_right = 48;
        gst_video_info_align(&wider, &alignment);
        Ref<GstBuffer> copy = noise(wider.size);
        gst_buffer_add_video_meta_full(copy.get(), GST_VIDEO_FRAME_FLAG_NONE, GST_VIDEO_FORMAT_NV12,
                                       info.width, info.height, 2, wider.offset, wider.stride);
        GstVideoFrame from;
        GstVideoFrame to;
        gst_video_frame_map(&from, &info, frame.get(), GST_MAP_READ);
        gst_video_frame_map(&to, &info, copy.get(), GST_MAP_WRITE);
        gst_video_frame_copy(&to, &from);
        gst_video_frame_unmap(&to);
        gst_video_frame_unmap(&from);
        return copy;
    }

    // The bottom field's last row has its chroma one row past half of this height.
    const std::string caps = videoCaps("NV12", 720, 486, ",interlace-mode=interleaved");
};

TEST_P(LastChromaRow, DoesNotDependOnTheInputsStride)
{
    const Ref<GstBuffer> frame = noise(caps);
    for (const auto &[element, size] :
         {std::pair{"clyuv2rgb", ""}, {"clconvertscale", ",width=400,height=486"}}) {
        Harness harness(on(element), caps, std::string("video/x-raw,format=BGRx") + size);
        const std::vector<uint8_t> tight = Mapping(harness.process(again(frame)).get()).bytes();
        EXPECT_TRUE(Mapping(harness.process(restrided(frame)).get()).bytes() == tight) << element;
        EXPECT_EQ(harness.stats()[onDevice() ? "frames-opencl" : "frames-cpu"], 2U);
    }
}

TEST_P(LastChromaRow, IsWrittenForStockElementsAtAnyStride)
{
    const std::string packed = videoCaps("YUY2", 720, 486, ",interlace-mode=interleaved");
    const Ref<GstBuffer> frame = noise(packed);
    const auto throughStock = [&](guint padding) {
        const Ref<GstBufferPool> pool = paddedPool(caps, padding, 0, true);
        Harness harness(on("clconvertscale"), packed, caps, offerPool(pool.get()));
        Ref<GstBuffer> out = harness.process(again(frame));
        EXPECT_EQ(harness.stats()[onDevice() ? "frames-opencl" : "frames-cpu"], 1U);
        Harness stock("videoconvert", caps, "video/x-raw,format=AYUV");
        return Mapping(stock.process(std::move(out)).get()).bytes();
    };
    EXPECT_TRUE(throughStock(0) == throughStock(48));
}

ON_EVERY_PATH(LastChromaRow);

} // namespace
} // namespace clvideo::test
