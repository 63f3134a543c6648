// SPDX-License-Identifier: LGPL-2.1-or-later
#include "support/fixture.h"
#include "support/tensors.h"

#include <gst/controller/controller.h>

#include <atomic>
#include <cmath>
#include <fstream>
#include <thread>

namespace clvideo::test {
namespace {

using Bytes = std::vector<uint8_t>;

constexpr const char *kSquare = ",pixel-aspect-ratio=1/1";

Bytes bytesOf(const Ref<GstBuffer> &buffer)
{
    return Mapping(buffer.get()).bytes();
}

// Each pixel of this RGBx frame has its own column in red, and its row in green.
Ref<GstBuffer> coordinates(int width, int height)
{
    Ref<GstBuffer> buffer(gst_buffer_new_allocate(nullptr, size_t{4} * width * height, nullptr));
    const Mapping bytes(buffer.get(), GST_MAP_WRITE);
    for (int at = 0; at < 4 * width * height; at++)
        bytes.data()[at] = static_cast<uint8_t>(at % 4 == 0   ? at / 4 % width
                                                : at % 4 == 1 ? at / 4 / width
                                                              : 255);
    return buffer;
}

std::optional<Point> mapToInput(GstElement *element, const Ref<GstBuffer> &buffer, Point point,
                                guint slot = 0)
{
    GstStructure *found = nullptr;
    g_signal_emit_by_name(element, "map-to-input", buffer.get(), slot, point.x, point.y, &found);
    const Ref<GstStructure> owned(found);
    if (!found || !gst_structure_get(found, "x", G_TYPE_DOUBLE, &point.x, "y", G_TYPE_DOUBLE,
                                     &point.y, nullptr))
        return std::nullopt;
    return point;
}

// The signal must name the place whose pixel each output pixel shows, and none for the background.
void expectMapsBack(Harness &harness, const Ref<GstBuffer> &out, int width, int height,
                    int pixelBytes)
{
    const Bytes bytes = bytesOf(out);
    int seen = 0;
    for (int at = 0; at < width * height; at += 7) {
        const int row = at / width;
        const std::optional<Point> source =
            mapToInput(harness.element(), out, {at % width + 0.5, row + 0.5});
        const uint8_t *pixel = &bytes[size_t{1} * pixelBytes * at];
        if (!source || pixel[2] != 255) {
            // The two may differ within a sixteenth of a pixel from the edge.
            seen -= source || pixel[2] == 255 ? 20 : 0;
            continue;
        }
        ASSERT_NEAR(pixel[0] + 0.5, source->x, 0.6) << at;
        ASSERT_NEAR(pixel[1] + 0.5, source->y, 0.6) << at;
        seen++;
    }
    EXPECT_GT(seen, width * height / 40);
}

class Warping : public PathTest {
protected:
    const std::string caps = videoCaps("RGBx", 120, 80, kSquare);
};

TEST_P(Warping, WithNoWarpGivesTheBytesOfTheScaler)
{
    const std::string small = videoCaps("RGBx", 50, 40, kSquare);
    const Ref<GstBuffer> in = noise(caps);
    Harness harness(on("clwarp"), caps, small);
    EXPECT_EQ(bytesOf(harness.process(again(in))),
              bytesOf(Harness("clconvertscale backend=cpu", caps, small).process(again(in))));
    expectFrames(harness, 1);
    EXPECT_EQ(Harness(on("clwarp"), caps, caps).process(again(in)).get(), in.get());
}

TEST_P(Warping, AHalfTurnByAngleIsExact)
{
    const Ref<GstBuffer> in = coordinates(120, 80);
    Harness harness(on("clwarp angle=180"), caps, caps);
    EXPECT_EQ(bytesOf(harness.process(again(in))),
              bytesOf(Harness("clconvertscale backend=cpu video-direction=180", caps, caps)
                          .process(again(in))));
    EXPECT_NE(harness.stats().text("plan").find("warp"), std::string::npos);
    expectFrames(harness, 1);
}

TEST_P(Warping, NewNumbersApplyAtOnceCompileNothingAndMapBack)
{
    Harness harness(on("clwarp method=bilinear"), caps, videoCaps("RGBx", 64, 48, kSquare));
    until([&] { return harness.process(coordinates(120, 80)) && harness.stats().settled(); });
    const int builds = driver().builds;
    std::vector<Ref<GstBuffer>> outputs;
    for (const auto &[name, value] : std::vector<std::pair<const char *, const char *>>{
             {"angle", "25"},
             {"lens-fov", "160"},
             {"fov", "70"},
             {"pan", "20"},
             {"projection", "equirectangular"},
             {"corners", "<20,10,100,5,110,70,5,75>"},
             {"crop", "<4,4,50,30>"}}) {
        harness.set(name, value);
        outputs.push_back(harness.process(coordinates(120, 80)));
        EXPECT_TRUE(outputs.size() == 1 ||
                    bytesOf(outputs.back()) != bytesOf(outputs[outputs.size() - 2]))
            << name;
    }
    // Each buffer keeps the map of its own frame.
    for (const Ref<GstBuffer> &out : outputs)
        expectMapsBack(harness, out, 64, 48, 4);
    EXPECT_EQ(driver().builds, builds);
    EXPECT_EQ(harness.stats()[onDevice() ? "frames-cpu" : "frames-opencl"], 0U);
    EXPECT_TRUE(harness.warnings().empty());
}

TEST_P(Warping, ATensorMapsBackAndHasSixNumbersOnlyWhileAffine)
{
    Harness harness(on("cltensor type=uint8 layout=nhwc width=64 height=64 lens-fov=120"), caps,
                    kTensorCaps);
    Ref<GstBuffer> out = harness.process(coordinates(120, 80));
    expectMapsBack(harness, out, 64, 64, 3);
    EXPECT_THROW(toInputOf(out), std::runtime_error);
    EXPECT_ANY_THROW(harness.stats().numbers("to-input"));

    g_object_set(harness.element(), "lens-fov", 0.0, "angle", 30.0, nullptr);
    out = harness.process(coordinates(120, 80));
    const Point source = mapToInput(harness.element(), out, {30, 36}).value();
    EXPECT_NEAR(toInputOf(out)(30, 36).x, source.x, 1e-9);
    EXPECT_NEAR(toInputOf(out)(30, 36).y, source.y, 1e-9);
    expectFrames(harness, 2);
}

TEST_P(Warping, InterlacedVideoGivesItsFirstField)
{
    Harness harness(on("clwarp"), videoCaps("GRAY8", 32, 32, ",interlace-mode=interleaved"),
                    "video/x-raw");
    const auto combed = [&] {
        Ref<GstBuffer> in = noise(size_t{32} * 32);
        for (gsize y = 0; y < 32; y++)
            gst_buffer_memset(in.get(), 32 * y, y % 2 == 0 ? 255 : 0, 32);
        GST_BUFFER_FLAG_SET(in.get(), GST_VIDEO_BUFFER_FLAG_TFF);
        return in;
    };
    harness.process(combed());
    g_object_set(harness.element(), "angle", 20.0, "background-color", 0xffffffff, nullptr);
    EXPECT_EQ(bytesOf(harness.process(combed())), Bytes(size_t{32} * 32, 255));
    harness.set("angle", "0");
    EXPECT_EQ(bytesOf(harness.process(combed())), Bytes(size_t{32} * 32, 255));
    EXPECT_NE(harness.outputCaps().find("progressive"), std::string::npos);
    expectFrames(harness, 2);
}

ON_EVERY_PATH(Warping);

class WarpSettings : public ElementTest {
protected:
    // Returns the path of a calibration for 240x160.
    std::string calibration() const
    {
        std::ofstream(folder / "lens.yaml")
            << "image_width: 240\nimage_height: 160\nK: [200, 0, 119.5, 0, 200, 79.5, 0, 0, 1]\nD: "
               "[-0.2, 0, 0, 0, 0]\n";
        return folder / "lens.yaml";
    }

    const Folder folder;
    const std::string element = "clwarp backend=cpu ";
    const std::string caps = videoCaps("RGBx", 120, 80, kSquare);
};

TEST_F(WarpSettings, TheOutputsSizeFollowsTheWarpOrDownstream)
{
    const auto expectShape = [&](const std::string &settings, const std::string &asked, int width,
                                 int height) {
        Harness harness(element + settings, caps, "video/x-raw" + asked);
        const Bytes bytes = bytesOf(harness.process(coordinates(120, 80)));
        const GstVideoInfo info = videoInfo(harness.outputCaps());
        EXPECT_EQ((std::array{info.width, info.height, info.par_n, info.par_d}),
                  (std::array{width, height, 1, 1}))
            << settings;
        // There are no borders.
        EXPECT_EQ(bytes[2], 255) << settings;
    };
    expectShape("lens-fov=180 fov=60", "", 120, 80);
    expectShape("lens-fov=180 fov=60", ",width=32,height=48", 32, 48);
    expectShape("lens-fov=180 fov=60 video-direction=90r", ",width=32,height=48", 32, 48);
    expectShape("lens-fov=180 fov=60 crop=<0,0,20,10> add-borders=false", ",width=32,height=48", 32,
                48);
    expectShape("corners=<10,10,70,10,80,50,0,50>", "", 70, 41);
    expectShape("corners=<10,10,70,10,80,50,0,50> crop=<0,0,20,30>", "", 20, 30);
    expectShape("matrix=<1,0,0,0,1,0,0,0,1>", ",width=40,height=70", 40, 70);
}

TEST_F(WarpSettings, ACalibrationIsScaledToTheFrameAndStatsHaveTheOutputsCamera)
{
    Harness fromFile(element + "calibration=" + calibration(), caps, caps);
    Harness direct(element + "camera-matrix=<100,100,59.5,39.5> distortion=<-0.2,0,0,0,0>", caps,
                   caps);
    const Ref<GstBuffer> in = noise(caps);
    EXPECT_EQ(bytesOf(fromFile.process(again(in))), bytesOf(direct.process(again(in))));
    const auto expectCamera = [&](const std::vector<double> &expected) {
        const std::vector<double> found = direct.stats().numbers("camera-matrix");
        for (size_t index = 0; index < expected.size(); index++)
            EXPECT_NEAR(found.at(index), expected[index], 1e-9) << index;
    };
    expectCamera({100, 100, 59.5, 39.5});
    direct.set("crop", "<30,0,60,40>");
    direct.process(again(in));
    expectCamera({200, 200, 59.5, 79.5});
    direct.set("projection", "equirectangular");
    direct.process(again(in));
    EXPECT_ANY_THROW(direct.stats().numbers("camera-matrix"));
}

TEST_F(WarpSettings, ThatMakeNoSenseAreErrorsAtTheStart)
{
    const std::vector<std::array<std::string, 2>> cases = {
        {"pan=10", "need a lens"},
        {"projection=equirectangular", "need a lens"},
        {"corners=<0,0,10,10,10,0,0,10>", "corners cross"},
        {"corners=<1,2,3>", "eight numbers"},
        {"matrix=<1,2,3,2,4,6,0,0,1>", "no inverse"},
        {"lens-fov=200 fov=180", "under 180"},
        {"camera-matrix=<0,1,1,1>", "above 0"},
        {"camera-matrix=<9,9,1,1> distortion=<0.1,0,0,0>", "lens=fisheye"},
        {"camera-matrix=<9,9,1,1> lens=fisheye distortion=<0.1,0,0,0,0.1>", "has 5"},
        {"calibration=" + folder / "none.yaml", "none.yaml"},
        {"camera=1 calibration=" + calibration(), "no camera 1"},
        {"calibration=" + calibration(), "is for 240x160, but a frame of 64x64"}};
    for (const auto &[settings, cause] : cases) {
        for (const char *name : {"clwarp ", "cltensor "}) {
            const std::string error =
                Pipeline("videotestsrc num-buffers=1 ! video/x-raw,width=64,height=64 ! " +
                         (name + settings) + " backend=cpu ! fakesink")
                    .play();
            EXPECT_NE(error.find(cause), std::string::npos) << settings << ": " << error;
        }
    }
}

TEST_F(WarpSettings, ThatMakeNoSenseWhilePlayingLeaveTheOldOnes)
{
    Harness harness(element + "pan=5 calibration=" + calibration(), caps, caps);
    const Bytes before = bytesOf(harness.process(coordinates(120, 80)));
    std::ofstream(folder / "square.yaml")
        << "resolution: [64, 64]\nK: [9, 0, 1, 0, 9, 1, 0, 0, 1]\n";
    const std::vector<std::array<std::string, 3>> cases = {
        {"calibration", folder / "square.yaml", "another shape"},
        {"calibration", folder / "none.yaml", "none.yaml"},
        {"calibration", "", "need a lens"},
        {"camera", "3", "no camera 3"},
        {"fov", "200", "under 180"},
        {"corners", "<0,0,10,10,10,0,0,10>", "corners cross"}};
    for (const auto &[name, value, cause] : cases) {
        harness.set(name.c_str(), value);
        EXPECT_EQ(bytesOf(harness.process(coordinates(120, 80))), before) << name;
        EXPECT_TRUE(oneMessage(harness.warnings(), {cause, name + " keeps its old value"}));
    }
    EXPECT_TRUE(harness.errors().empty());
}

TEST_F(WarpSettings, AControlSourceTurnsTheView)
{
    Harness harness(element + "lens-fov=120 fov=40", caps, caps);
    GstControlSource *ramp = gst_interpolation_control_source_new();
    gst_timed_value_control_source_set(GST_TIMED_VALUE_CONTROL_SOURCE(ramp), 0, -10);
    gst_timed_value_control_source_set(GST_TIMED_VALUE_CONTROL_SOURCE(ramp), GST_SECOND, 25);
    GstObject *object = GST_OBJECT(harness.element());
    gst_object_add_control_binding(object,
                                   gst_direct_control_binding_new_absolute(object, "pan", ramp));
    gst_object_unref(ramp);
    // A degree is one pixel of this lens.
    for (const auto &[second, column] : {std::pair{0, 50}, {1, 85}}) {
        Ref<GstBuffer> in = coordinates(120, 80);
        GST_BUFFER_PTS(in.get()) = second * GST_SECOND;
        EXPECT_NEAR(bytesOf(harness.process(std::move(in)))[size_t{4} * (40 * 120 + 60)], column,
                    1);
    }
}

TEST_F(WarpSettings, FromAnotherThreadNeverPartAFrameFromItsMap)
{
    Harness harness(element + "method=bilinear lens-fov=160 fov=60", caps,
                    videoCaps("RGBx", 64, 48, kSquare));
    std::atomic<bool> done = false;
    std::thread changer([&] {
        for (int step = 0; !done; step++) {
            g_object_set(harness.element(), "pan", step % 21 - 10.0, "angle", step % 7 * 1.0,
                         nullptr);
            harness.stats();
        }
    });
    for (int frame = 0; frame < 20; frame++)
        expectMapsBack(harness, harness.process(coordinates(120, 80)), 64, 48, 4);
    done = true;
    changer.join();
}

TEST_F(WarpSettings, CropMetaComesBeforeTheLens)
{
    Harness harness(element + "angle=180", videoCaps("RGBx", 40, 30), "video/x-raw");
    Ref<GstBuffer> in = coordinates(120, 80);
    gst_buffer_add_video_meta(in.get(), GST_VIDEO_FRAME_FLAG_NONE, GST_VIDEO_FORMAT_RGBx, 120, 80);
    addCropMeta(in, {20, 10, 40, 30});
    const Ref<GstBuffer> out = harness.process(std::move(in));
    EXPECT_EQ(bytesOf(out)[0], 59);
    EXPECT_EQ(bytesOf(out)[1], 39);
    EXPECT_NEAR(mapToInput(harness.element(), out, {1, 2}).value().y, 28, 1e-9);
}

TEST_F(WarpSettings, ACalibrationNeedsOnlyTheShapeOfTheCropMeta)
{
    Harness harness(element + "calibration=" + calibration(), videoCaps("RGBx", 160, 80),
                    "video/x-raw");
    Ref<GstBuffer> in = coordinates(160, 80);
    addCropMeta(in, {20, 0, 120, 80});
    const Bytes out = bytesOf(harness.process(std::move(in)));
    EXPECT_EQ(videoInfo(harness.outputCaps()).width, 120);
    EXPECT_EQ(out[size_t{4} * (40 * 120 + 60)], 80);
}

TEST_F(WarpSettings, BoxesAndNavigationFollowTheWarp)
{
    Harness harness(element + "angle=45", caps, caps);
    Ref<GstBuffer> in = noise(caps);
    gst_buffer_add_video_region_of_interest_meta(in.get(), "corner", 0, 0, 4, 4);
    gst_buffer_add_video_region_of_interest_meta(in.get(), "centre", 50, 30, 20, 20);
    const Ref<GstBuffer> out = harness.process(std::move(in));
    ASSERT_EQ(gst_buffer_get_n_meta(out.get(), GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE), 1U);
    const auto *box = gst_buffer_get_video_region_of_interest_meta(out.get());
    EXPECT_EQ((std::array{box->x, box->y, box->w, box->h}), (std::array{46U, 26U, 28U, 28U}));
    const auto [x, y] = harness.pointUpstream(70, 50);
    EXPECT_NEAR(x, 60 + 10 * std::sqrt(2), 1e-9);
    EXPECT_NEAR(y, 40, 1e-9);
}

TEST_F(WarpSettings, EachElementMapsBackByItsOwnMeta)
{
    Harness harness("clwarp backend=cpu name=it angle=180 ! clconvertscale backend=cpu name=next",
                    caps, videoCaps("RGBx", 60, 60, kSquare));
    const Ref<GstElement> next(gst_bin_get_by_name(GST_BIN(harness.get()->element), "next"));
    const Ref<GstBuffer> out = harness.process(noise(caps));
    const Point between = mapToInput(next.get(), out, {10, 20}).value();
    const Point source = mapToInput(harness.element(), out, between).value();
    EXPECT_NEAR(source.x, 100, 1e-9);
    EXPECT_NEAR(source.y, 60, 1e-9);
    EXPECT_FALSE(mapToInput(harness.element(), out, between, 1));
    EXPECT_EQ(mapToInput(next.get(), noise(caps), {-3, 7}).value().x, -3);

    std::array<GstClVideoPoint, 2> points = {{{between.x, between.y}, {-50, 2}}};
    EXPECT_TRUE(gst_clvideo_map_to_input(harness.element(), out.get(), 0, points.data(),
                                         points.size(), nullptr));
    EXPECT_EQ(points[0].x, source.x);
    EXPECT_TRUE(std::isnan(points[1].y));
    GError *error = nullptr;
    EXPECT_FALSE(
        gst_clvideo_map_to_input(harness.get()->element, out.get(), 0, points.data(), 1, &error));
    EXPECT_TRUE(oneMessage({Ref<GError>(error)->message}, {"Only clconvertscale"}));
}

} // namespace
} // namespace clvideo::test
