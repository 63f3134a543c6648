// SPDX-License-Identifier: LGPL-2.1-or-later
// These tests cover cltensor's numbers, its memory and its map back to the input.
#include "opencl/cl.h"
#include "reference/tensor.h"
#include "support/dmabuf.h"
#include "support/tensors.h"

#include <fstream>
#include <map>
#include <numeric>

namespace clvideo::test {
namespace {

constexpr int kWidth = 37;
constexpr int kHeight = 30;

// A model's input, at kWidth x kHeight.
struct Model {
    std::string layout = "nchw";
    std::string channels = "rgb";
    std::string type = "float32";
    std::array<double, 3> mean{0.485, 0.456, 0.406};
    std::array<double, 3> deviation{0.229, 0.224, 0.225};
    double quantScale = 0.0171; // With this, bright pixels saturate.
    int zeroPoint = 5;

    std::string element() const
    {
        const auto list = [](const std::array<double, 3> &numbers) {
            return "\"<" + std::to_string(numbers[0]) + "," + std::to_string(numbers[1]) + "," +
                   std::to_string(numbers[2]) + ">\"";
        };
        return "cltensor width=" + std::to_string(kWidth) + " height=" + std::to_string(kHeight) +
               " layout=" + layout + " channels=" + channels + " type=" + type +
               " mean=" + list(mean) + " std=" + list(deviation) +
               " quant-scale=" + std::to_string(quantScale) +
               " zero-point=" + std::to_string(zeroPoint);
    }

    int channelCount() const { return channels == "gray" ? 1 : 3; }

    chain::TensorType tensorType() const
    {
        using chain::TensorType;
        return std::map<std::string, TensorType>{{"float32", TensorType::Float32},
                                                 {"float16", TensorType::Float16},
                                                 {"uint8", TensorType::Uint8},
                                                 {"int8", TensorType::Int8}}
            .at(type);
    }

    // Returns a view of tightly packed elements in the model's layout.
    HostImage imageAt(uint8_t *bytes, int elementBytes) const
    {
        const int planes = layout == "nchw" ? channelCount() : 1;
        const int stride = kWidth * elementBytes * channelCount() / planes;
        HostImage image = rawImage(bytes, kWidth, kHeight, stride);
        for (; image.planeCount < planes; image.planeCount++) {
            image.planes[image.planeCount] = image.planes[0];
            image.data[image.planeCount] = image.row(image.planeCount - 1, kHeight);
        }
        return image;
    }

    // Returns an empty string if the tensor holds the codes that clconvertscale makes of `in`.
    std::string mismatch(const Ref<GstBuffer> &tensor, const Ref<GstBuffer> &in,
                         const std::string &inCaps, const std::string &scaling = "") const
    {
        const int count = channelCount();
        const std::string caps = videoCaps(count == 1          ? "GRAY8"
                                           : channels == "rgb" ? "RGB"
                                                               : "BGR",
                                           kWidth, kHeight, ",pixel-aspect-ratio=1/1");
        Harness scaler("clconvertscale backend=cpu method=bilinear " + scaling, inCaps, caps);
        if (scaling.find("background-color") == std::string::npos)
            scaler.set("background-color", "0xff727272");
        const Ref<GstBuffer> scaled = scaler.process(again(in));
        const Mapping mapping(scaled.get());
        const HostImage video = mapping.image(caps);
        constexpr int kPixels = kWidth * kHeight;
        std::vector<uint8_t> codes;
        for (int index = 0; index < kPixels * count; index++) {
            const int pixel = layout == "nchw" ? index % kPixels : index / count;
            const int channel = layout == "nchw" ? index / kPixels : index % count;
            codes.push_back(video.row(0, pixel / kWidth)[pixel % kWidth * count + channel]);
        }

        const Mapping elements(tensor.get());
        const int elementBytes = chain::elementBytes(tensorType());
        if (elements.size() != codes.size() * elementBytes)
            return "the tensor has " + std::to_string(elements.size()) + " bytes";
        return reference::tensorMismatch(imageAt(elements.data(), elementBytes),
                                         imageAt(codes.data(), 1), tensorType(),
                                         {mean, deviation, quantScale, zeroPoint});
    }
};

// This fills 37x25 pixels of a Model exactly, so rounding to the nearest and down agree.
std::string cameraCaps(const std::string &format = "NV12")
{
    return videoCaps(format, 148, 100);
}

std::array<double, 6> numbersOf(const AffineMap &map)
{
    return {map.a, map.b, map.c, map.d, map.e, map.f};
}

class ClTensorCpu : public ElementTest {
protected:
    static Ref<GstBuffer> whiteBox(int width, int height, const Rect &box)
    {
        const std::string caps = videoCaps("GRAY8", width, height);
        Ref<GstBuffer> buffer(gst_buffer_new_allocate(nullptr, videoInfo(caps).size, nullptr));
        gst_buffer_memset(buffer.get(), 0, 0, videoInfo(caps).size);
        const Mapping mapping(buffer.get(), GST_MAP_WRITE);
        for (int y = box.y; y < box.y + box.height; y++)
            std::fill_n(mapping.image(caps).row(0, y) + box.x, box.width, 255);
        return buffer;
    }

    // Returns the left, top, right and bottom edges of the bright pixels, in the input's pixels.
    static std::array<double, 4> findBox(const Ref<GstBuffer> &tensor, int width)
    {
        const std::vector<double> elements = elementsOf(tensor, "float32");
        const AffineMap toInput = toInputOf(tensor);
        std::array<double, 4> edges{1e9, 1e9, -1e9, -1e9};
        for (int index = 0; index < static_cast<int>(elements.size()); index++) {
            if (elements[index] <= 0.5)
                continue;
            const auto [row, column] = std::div(index, width);
            for (const int corner : {0, 1}) {
                const auto [x, y] = toInput(column + corner, row + corner);
                edges = {std::min(edges[0], x), std::min(edges[1], y), std::max(edges[2], x),
                         std::max(edges[3], y)};
            }
        }
        return edges;
    }
};

TEST_F(ClTensorCpu, EveryLayoutTypeAndOrderHoldsTheScalersCodes)
{
    const Ref<GstBuffer> in = noise(cameraCaps());
    for (const char *layout : {"nchw", "nhwc"}) {
        for (const char *channels : {"rgb", "bgr", "gray"}) {
            for (const char *type : {"float32", "float16", "uint8", "int8"}) {
                const Model model{layout, channels, type};
                Harness harness(model.element() + " backend=cpu", cameraCaps(), "ANY");
                EXPECT_EQ(model.mismatch(harness.process(again(in)), in, cameraCaps()), "")
                    << model.element();
            }
        }
    }
}

TEST_F(ClTensorCpu, EveryInputOfTheScalerHoldsItsCodes)
{
    const Ref<GstCaps> all(gst_caps_from_string("video/x-raw,format=" GST_VIDEO_FORMATS_ALL));
    const GValue *formats = gst_structure_get_value(gst_caps_get_structure(all.get(), 0), "format");
    const Model model;
    for (guint index = 0; index < gst_value_list_get_size(formats); index++) {
        const std::string caps =
            cameraCaps(g_value_get_string(gst_value_list_get_value(formats, index)));
        if (!links("clconvertscale", caps, "video/x-raw,format=RGB"))
            continue;
        const Ref<GstBuffer> in = noise(caps);
        Harness harness(model.element() + " backend=cpu", caps, "ANY");
        EXPECT_EQ(model.mismatch(harness.process(again(in)), in, caps), "") << caps;
    }
}

TEST_F(ClTensorCpu, EveryFitAndMethodHoldsTheScalersCodes)
{
    const Model model;
    const Ref<GstBuffer> in = noise(cameraCaps());
    for (const std::string method :
         {" method=nearest-neighbour", " method=bilinear", " method=lanczos"}) {
        for (const auto &[ours, scalers] :
             {std::pair{" fit=letterbox", ""},
              {" fit=stretch", "add-borders=false"},
              {" fit=cover", "add-borders=false crop=\"<12,0,123,100>\""},
              {" fit=stretch video-direction=90l crop=\"<3,5,90,71>\"",
               "add-borders=false video-direction=90l crop=\"<3,5,90,71>\""},
              {" background-color=0xff1080f0", "background-color=0xff1080f0"}}) {
            Harness harness(model.element() + " backend=cpu" + ours + method, cameraCaps(), "ANY");
            EXPECT_EQ(
                model.mismatch(harness.process(again(in)), in, cameraCaps(), scalers + method), "")
                << ours << method;
        }
    }
}

TEST_F(ClTensorCpu, IntegersHoldPlainPixelsUntilTheZeroPointIsSet)
{
    const std::string caps = videoCaps("GRAY8", 256, 1);
    std::vector<uint8_t> ramp(256);
    std::iota(ramp.begin(), ramp.end(), 0);
    const Ref<GstBuffer> in = noise(caps);
    gst_buffer_fill(in.get(), 0, ramp.data(), ramp.size());
    const auto expectShift = [&](Harness &harness, const std::string &type, int shift) {
        const std::vector<double> elements = elementsOf(harness.process(again(in)), type);
        for (const int code : ramp)
            ASSERT_EQ(elements.at(code), std::min(code + shift, type == "int8" ? 127 : 255));
        gint zeroPoint = 1;
        g_object_get(harness.element(), "zero-point", &zeroPoint, nullptr);
        EXPECT_EQ(zeroPoint, shift);
    };

    Harness harness("cltensor backend=cpu channels=gray type=uint8", caps, "ANY");
    expectShift(harness, "uint8", 0);
    harness.set("type", "int8");
    expectShift(harness, "int8", -128);
    harness.set("zero-point", "0");
    expectShift(harness, "int8", 0);
    Harness follower("cltensor backend=cpu", caps, tensorCaps("256:1", "int8"));
    expectShift(follower, "int8", -128);
}

TEST_F(ClTensorCpu, ImpossibleNumbersAreIgnoredWithAWarning)
{
    Model model;
    Harness harness(model.element() + " backend=cpu", cameraCaps(), "ANY");
    for (const auto &[property, value] : {std::pair{"std", "<1,0,1>"},
                                          {"std", "<0.0>"},
                                          {"mean", "<1,2>"},
                                          {"mean", "<red>"},
                                          {"mean", "<(double)nan>"}}) {
        harness.set(property, value);
        EXPECT_TRUE(oneMessage(harness.warnings(), {property, "ignored"})) << value;
    }
    const Ref<GstBuffer> in = noise(cameraCaps());
    EXPECT_EQ(model.mismatch(harness.process(again(in)), in, cameraCaps()), "");
}

// The dumps in tests/data represent files that users have stored. They must never be regenerated.
TEST_F(ClTensorCpu, StoredLayoutsStayAsTheyAre)
{
    const std::string caps = videoCaps("RGB", 5, 2);
    const Ref<GstBuffer> in = noise(caps);
    for (gsize at = 0; at < gst_buffer_get_size(in.get()); at++)
        gst_buffer_memset(in.get(), at, 7 * at + 3, 1);

    for (const auto &[dimensions, type, name] :
         {std::tuple{"5:4:3:1", "float32", "tensor-nchw-float32-5x4.bin"},
          {"3:5:4:1", "int8", "tensor-nhwc-int8-5x4.bin"}}) {
        std::ifstream file(std::string(g_getenv("CLVIDEO_TEST_DATA")) + "/" + name,
                           std::ios::binary);
        const std::vector<uint8_t> dump{std::istreambuf_iterator(file), {}};
        const Ref<GstBuffer> stored = noise(dump.size());
        gst_buffer_fill(stored.get(), 0, dump.data(), dump.size());

        Harness harness("cltensor backend=cpu", caps, tensorCaps(dimensions, type));
        const std::vector<double> made = elementsOf(harness.process(again(in)), type);
        const std::vector<double> expected = elementsOf(stored, type);
        ASSERT_EQ(made.size(), expected.size()) << name;
        for (size_t index = 0; index < made.size(); index++)
            ASSERT_NEAR(made[index], expected[index], 1e-6) << name << " at " << index;
    }
}

TEST_F(ClTensorCpu, ABoxMapsBackThroughACropATurnAndEveryFit)
{
    const Rect box{131, 88, 47, 30};
    const Ref<GstBuffer> in = whiteBox(320, 240, box);
    for (const std::string direction :
         {"identity", "90r", "180", "90l", "horiz", "vert", "ul-lr", "ur-ll"}) {
        for (const char *fit : {" fit=letterbox", " fit=stretch", " fit=cover"}) {
            Harness harness("cltensor backend=cpu channels=gray width=160 height=150 "
                            "crop=\"<41,33,230,141>\" video-direction=" +
                                direction + fit,
                            videoCaps("GRAY8", 320, 240), "ANY");
            const std::array<double, 4> edges = findBox(harness.process(again(in)), 160);
            const std::array expected{box.x, box.y, box.x + box.width, box.y + box.height};
            for (size_t edge = 0; edge < edges.size(); edge++)
                EXPECT_NEAR(edges[edge], expected[edge], 1) << direction << fit;
        }
    }
}

TEST_F(ClTensorCpu, TheMapCountsFromTheCornerOfCropMeta)
{
    const Ref<GstBuffer> in = whiteBox(100, 80, {40, 30, 20, 10});
    gst_buffer_add_video_meta(in.get(), GST_VIDEO_FRAME_FLAG_NONE, GST_VIDEO_FORMAT_GRAY8, 100, 80);
    addCropMeta(in, {11, 7, 64, 48});
    // The caps have the size of the picture, or that of the stored frame.
    for (const std::string &caps : {videoCaps("GRAY8", 64, 48), videoCaps("GRAY8", 100, 80)}) {
        Harness harness(
            "cltensor backend=cpu channels=gray width=60 height=60 crop=\"<4,2,60,40>\"", caps,
            "ANY");
        const Ref<GstBuffer> out = harness.process(again(in));
        EXPECT_EQ(findBox(out, 60), (std::array<double, 4>{29, 23, 49, 33})) << caps;
        EXPECT_EQ(gst_buffer_get_video_crop_meta(out.get()), nullptr);
        EXPECT_EQ(gst_buffer_get_video_meta(out.get()), nullptr);
    }
}

TEST_F(ClTensorCpu, ALetterboxRoundsTheDisplayedSize)
{
    const auto mapFor = [&](const std::string &caps) {
        Harness harness("cltensor backend=cpu width=64 height=64", caps, "ANY");
        return toInputOf(harness.process(noise(caps))).inverse();
    };
    // 42.67 rows become 43, with 10 rows of border above them and 11 below.
    const AffineMap square = mapFor(videoCaps("NV12", 96, 64));
    EXPECT_NEAR(square(0, 0).y, 10, 1e-9);
    EXPECT_NEAR(square(96, 64).y, 53, 1e-9);
    const AffineMap wide = mapFor(videoCaps("NV12", 64, 64, ",pixel-aspect-ratio=2/1"));
    EXPECT_NEAR(wide(0, 0).y, 16, 1e-9);
    EXPECT_NEAR(wide(64, 64).y, 48, 1e-9);
}

TEST_F(ClTensorCpu, EachBufferKeepsItsOwnMapAndStatsHaveTheLast)
{
    const std::string caps = videoCaps("NV12", 128, 64);
    Harness harness("cltensor backend=cpu width=32 height=32", caps, "ANY");
    const Ref<GstBuffer> whole = harness.process(noise(caps));
    harness.set("crop", "<10,20,16,16>");
    const Ref<GstBuffer> zoomed = harness.process(noise(caps));
    const Ref<GstBuffer> copy(gst_buffer_copy(whole.get()));
    EXPECT_EQ(numbersOf(toInputOf(copy)), (std::array<double, 6>{4, 0, 0, 0, 4, -32}));
    EXPECT_EQ(numbersOf(toInputOf(zoomed)), (std::array<double, 6>{0.5, 0, 10, 0, 0.5, 20}));
    EXPECT_EQ(harness.stats().numbers("to-input"), (std::vector<double>{0.5, 0, 10, 0, 0.5, 20}));
    EXPECT_THROW(toInputOf(noise(caps)), std::runtime_error);
}

class ClTensor : public PathTest {};
ON_EVERY_PATH(ClTensor);

TEST_P(ClTensor, ACropThatMissesGivesOnlyTheBackground)
{
    const std::string caps = videoCaps("NV12", 64, 64);
    Harness harness(on("cltensor") + " width=16 height=16 type=uint8 crop=\"<100,0,8,8>\"", caps,
                    "ANY");
    const Ref<GstBuffer> out = harness.process(noise(caps));
    EXPECT_EQ(elementsOf(out, "uint8"), std::vector<double>(size_t{3} * 16 * 16, 114));
    EXPECT_LT(toInputOf(out)(16, 16).x, 0);
    EXPECT_TRUE(oneMessage(harness.warnings(), {"<100,0,8,8>", "background"}));
    expectFrames(harness, 1);
}

// Each of these is a program to compile, so together they cover each layout, order and type once.
TEST_P(ClTensor, GivesTheBitsOfTheCpuOnOneThread)
{
    const Ref<GstBuffer> in = noise(cameraCaps());
    for (const Model &model : {Model{}, Model{"nhwc", "bgr", "float16"},
                               Model{"nhwc", "rgb", "int8"}, Model{"nchw", "gray", "uint8"}}) {
        Harness harness(on(model.element()) + " n-threads=3", cameraCaps(), "ANY");
        Harness cpu(model.element() + " backend=cpu n-threads=1", cameraCaps(), "ANY");
        const Ref<GstBuffer> out = harness.process(again(in));
        EXPECT_EQ(model.mismatch(out, in, cameraCaps()), "") << model.element();
        EXPECT_TRUE(Mapping(out.get()).bytes() == Mapping(cpu.process(again(in)).get()).bytes())
            << model.element();
        expectFrames(harness, 1);
    }
}

TEST_P(ClTensor, NewNumbersCompileNothing)
{
    Model model{"nhwc", "rgb", "int8"};
    Harness harness(on(model.element()), cameraCaps(), "ANY");
    const Ref<GstBuffer> in = noise(cameraCaps());
    harness.process(again(in));
    const int builds = driver().builds;
    const std::string caps = harness.outputCaps();

    harness.set("mean", "<0.5>");
    harness.set("std", "<1,2,-0.25>");
    harness.set("quant-scale", "0.004");
    harness.set("zero-point", "-3");
    harness.set("background-color", "0xff102030");
    model = {"nhwc", "rgb", "int8", {0.5, 0.5, 0.5}, {1, 2, -0.25}, 0.004, -3};
    EXPECT_EQ(
        model.mismatch(harness.process(again(in)), in, cameraCaps(), "background-color=0xff102030"),
        "");
    harness.set("fit", "stretch");
    // The second crop has the tensor's own size.
    for (const std::string crop : {"<7,9,101,55>", "<8,10,37,30>"}) {
        harness.set("crop", crop);
        EXPECT_EQ(model.mismatch(harness.process(again(in)), in, cameraCaps(),
                                 "add-borders=false crop=\"" + crop + "\""),
                  "");
    }
    EXPECT_EQ(driver().builds, builds);
    EXPECT_EQ(harness.outputCaps(), caps);
    expectFrames(harness, 4);
}

TEST_P(ClTensor, TakesDmabufs)
{
    const Model model;
    Harness harness(on(model.element()), withDmabufFeature(cameraCaps()), "ANY");
    const Ref<GstBuffer> in = noise(cameraCaps());
    EXPECT_EQ(model.mismatch(harness.process(dmabufCopy(in)), in, cameraCaps()), "");
    expectFrames(harness, 1);
}

TEST_P(ClTensor, HandsOverItsMemoryWithNoDownload)
{
    const Model model;
    Harness harness(on(model.element()), cameraCaps(), "ANY");
    const Ref<GstBuffer> in = noise(cameraCaps());
    const Ref<GstBuffer> out = harness.process(pooledCopy(harness, in));
    expectFrames(harness, 1);

    GstClVideoMap map;
    ASSERT_TRUE(gst_clvideo_buffer_map(out.get(), nullptr, GST_MAP_READ, &map, nullptr));
    const Ref<GstBuffer> read = noise(map.size);
    cl::CommandQueue(cl::Context(map.context, true), cl::Device(map.device, true))
        .enqueueReadBuffer(cl::Buffer(map.mem, true), CL_TRUE, map.offset, map.size,
                           Mapping(read.get(), GST_MAP_WRITE).data());
    gst_clvideo_buffer_unmap(&map);
    EXPECT_EQ(model.mismatch(read, in, cameraCaps()), "");
    EXPECT_EQ(harness.stats()["downloads"], 0U);
    EXPECT_EQ(harness.stats()["host-copies"], 0U);
}

} // namespace
} // namespace clvideo::test
