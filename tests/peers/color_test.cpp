// SPDX-License-Identifier: LGPL-2.1-or-later
// These tests compare the reference for colour spaces with zimg and libplacebo, and then the
// element with the reference on photographs.
#include "doctor/color_difference.h"
#include "image/pixel_format.h"
#include "reference/scale.h"
#include "support/aligned_image.h"
#include "support/fixture.h"
#include "support/photo.h"
#include "support/zimg.h"

#include <libplacebo/tone_mapping.h>

namespace clvideo::test {
namespace {

struct Space {
    ColorSpace ours;
    zimg_transfer_characteristics_e transfer;
    zimg_color_primaries_e primaries;
    const char *colorimetry;
};

constexpr Primaries kCinemaP3{{0.68, 0.265, 0.15, 0.314}, {0.32, 0.69, 0.06, 0.351}};
const Space kSdr{{}, ZIMG_TRANSFER_BT709, ZIMG_PRIMARIES_BT709, "bt709"};
const Space kWide{
    {Transfer::Sdr, kBt2020Primaries}, ZIMG_TRANSFER_BT709, ZIMG_PRIMARIES_BT2020, "bt2020"};
const Space kCinema{{Transfer::Sdr, kCinemaP3}, ZIMG_TRANSFER_BT709, ZIMG_PRIMARIES_ST431_2, ""};
const Space kPq{
    {Transfer::Pq, kBt2020Primaries}, ZIMG_TRANSFER_ST2084, ZIMG_PRIMARIES_BT2020, "bt2100-pq"};
const Space kHlg{
    {Transfer::Hlg, kBt2020Primaries}, ZIMG_TRANSFER_ARIB_B67, ZIMG_PRIMARIES_BT2020, "bt2100-hlg"};

Zimg::Format floatsIn(const Space &space, int width, int height)
{
    Zimg::Format format = Zimg::planar(width, height, ZIMG_COLOR_RGB, ZIMG_PIXEL_FLOAT);
    format.transfer_characteristics = space.transfer;
    format.color_primaries = space.primaries;
    return format;
}

Geometry floatPlanes(int width, int height)
{
    Geometry geometry = tightGeometry(*findFormat("GBR"), width, height);
    for (PlaneShape &plane : geometry.planes)
        plane.rowBytes *= sizeof(float);
    return geometry;
}

float &at(const HostImage &image, int plane, int x, int y = 0)
{
    return reinterpret_cast<float *>(image.row(plane, y))[x];
}

TEST(ColorReference, LightAndPrimariesAreZimgs)
{
    constexpr int kColors = 2000;
    Random random;
    const AlignedImage in(floatPlanes(kColors, 1));
    const AlignedImage out(floatPlanes(kColors, 1));
    for (int index = 0; index < 3 * kColors; index++)
        at(in, index % 3, index / 3) = static_cast<float>(random.between(20, 740)) / 1000;
    for (const auto &[from, to] : {std::pair{kPq, kSdr},
                                   {kHlg, kSdr},
                                   {kWide, kSdr},
                                   {kCinema, kSdr},
                                   {kSdr, kPq},
                                   {kSdr, kHlg},
                                   {kHlg, kPq},
                                   {kPq, kHlg}}) {
        Zimg(floatsIn(from, kColors, 1), floatsIn(to, kColors, 1), chain::ScaleMethod::Bilinear2)
            .run(in, out);
        // zimg maps no tones, and with this peak neither do we.
        const reference::ColorSteps steps(from.ours, to.ours, kSdrWhite);
        for (int x = 0; x < kColors; x++) {
            const reference::ColorSteps::Signals signals = {at(in, 0, x), at(in, 1, x),
                                                            at(in, 2, x)};
            // zimg's floats lose about this much of the light in PQ's powers.
            constexpr double kError = 2e-4;
            for (int channel = 0; channel < 3; channel++) {
                const double theirs = std::clamp(at(out, channel, x), 0.0F, 1.0F);
                ASSERT_GE(theirs, steps(signals, -kError)[channel] - 1e-4)
                    << from.colorimetry << " to " << to.colorimetry;
                ASSERT_LE(theirs, steps(signals, kError)[channel] + 1e-4)
                    << from.colorimetry << " to " << to.colorimetry;
            }
        }
    }
}

TEST(ColorReference, TheToneCurveIsLibplacebos)
{
    for (const float peak : {250.0F, 1000.0F, 4000.0F, 10000.0F}) {
        pl_tone_map_params parameters{};
        parameters.function = &pl_tone_map_bt2390;
        parameters.param = 0.5; // This is the report's own knee.
        parameters.input_scaling = parameters.output_scaling = PL_HDR_NITS;
        parameters.input_max = peak;
        parameters.output_max = kSdrWhite;
        for (int step = 0; step <= 200; step++) {
            const float light = peak * std::exp2(static_cast<float>(-step) / 16);
            const double theirs = pl_tone_map_sample(light, &parameters);
            EXPECT_NEAR(reference::toneMapped(light, peak), theirs, theirs / 1000)
                << light << " of " << peak;
        }
    }
}

// zimg makes 10-bit 4:2:0 of a photograph. For HDR, its white becomes 800 cd/m².
Ref<GstBuffer> encode(const cv::Mat &bgr, const Space &space, const std::string &caps)
{
    const AlignedImage rgb(floatPlanes(bgr.cols, bgr.rows));
    const float gain = space.ours.isHdr() ? 1.77F : 1;
    for (int index = 0; index < 3 * static_cast<int>(bgr.total()); index++)
        at(rgb, 2 - index % 3, index / 3 % bgr.cols, index / 3 / bgr.cols) =
            gain * static_cast<float>(bgr.data[index]) / 255;
    Zimg::Format yuv = Zimg::i420(bgr.cols, bgr.rows);
    yuv.pixel_type = ZIMG_PIXEL_WORD;
    yuv.depth = 10;
    yuv.matrix_coefficients = ZIMG_MATRIX_BT2020_NCL;
    yuv.transfer_characteristics = space.transfer;
    yuv.color_primaries = space.primaries;
    const AlignedImage coded(tightGeometry(*findFormat("I420_10LE"), bgr.cols, bgr.rows));
    Zimg(floatsIn(kSdr, bgr.cols, bgr.rows), yuv, chain::ScaleMethod::Bilinear2).run(rgb, coded);

    Ref<GstBuffer> buffer(gst_buffer_new_allocate(nullptr, videoInfo(caps).size, nullptr));
    const Mapping bytes(buffer.get(), GST_MAP_WRITE);
    for (int plane = 0; plane < 3; plane++) {
        for (int y = 0; y < coded.planes[plane].rows; y++)
            std::copy_n(coded.row(plane, y), coded.planes[plane].rowBytes,
                        bytes.image(caps).row(plane, y));
    }
    return buffer;
}

doctor::Lab labOf(const reference::ColorSteps::Signals &signals)
{
    return doctor::toLab({doctor::decodeSrgb(signals[0]), doctor::decodeSrgb(signals[1]),
                          doctor::decodeSrgb(signals[2])});
}

using ColorPhotos = ElementTest;

TEST_F(ColorPhotos, TheElementIsCloseToRealNumbers)
{
    for (const char *name : {"fruits.jpg", "baboon.jpg", "smarties.png", "starry_night.jpg"}) {
        cv::Mat bgr = loadPhoto(std::string(g_getenv("CLVIDEO_TEST_PICTURES")) + "/" + name);
        cv::resize(bgr, bgr, {256, 240}, 0, 0, cv::INTER_AREA);
        for (const Space &space : {kPq, kHlg, kWide}) {
            const std::string caps =
                videoCaps("I420_10LE", bgr.cols, bgr.rows,
                          std::string(",chroma-site=jpeg,colorimetry=") + space.colorimetry);
            const Ref<GstBuffer> in = encode(bgr, space, caps);
            Harness harness("clconvertscale backend=cpu", caps, "video/x-raw,format=RGB");
            const std::vector<uint8_t> out = Mapping(harness.process(again(in)).get()).bytes();

            const Mapping coded(in.get());
            const Rect whole{0, 0, bgr.cols, bgr.rows};
            const reference::ScaledFrame plain(coded.image(caps), {{"I420_10LE", {Matrix::Bt2020}},
                                                                   {"RGB", {{}, true}},
                                                                   bgr.cols,
                                                                   bgr.rows,
                                                                   {whole, whole}});
            const reference::ColorSteps steps(space.ours, {}, kUsualPeak);
            double sum = 0;
            double largest = 0;
            for (int pixel = 0; pixel < static_cast<int>(bgr.total()); pixel++) {
                const auto signal = [&](int channel) {
                    return plain.at(channel, pixel % bgr.cols, pixel / bgr.cols) / 255;
                };
                const uint8_t *codes = &out[size_t{3} * pixel];
                const double difference = doctor::ciede2000(
                    labOf(steps({signal(0), signal(1), signal(2)})),
                    labOf({codes[0] / 255.0, codes[1] / 255.0, codes[2] / 255.0}));
                sum += difference;
                largest = std::max(largest, difference);
            }
            const double mean = sum / static_cast<double>(bgr.total());
            std::cout << name << " in " << space.colorimetry << ": CIEDE2000 is " << mean
                      << " on average, and at most " << largest << "\n";
            EXPECT_LE(mean, 0.5);
            EXPECT_LE(largest, 2.5);
        }
    }
}

} // namespace
} // namespace clvideo::test
