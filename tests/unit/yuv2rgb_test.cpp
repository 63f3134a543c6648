// SPDX-License-Identifier: LGPL-2.1-or-later
#include "convert/scaler.h"
#include "reference/yuv2rgb.h"
#include "support/types.h"
#include "unit/streaming.h"

namespace clvideo::test {
namespace {

using chain::ChromaResampler;
using chain::Request;

constexpr std::array kMatrices = {Matrix::Bt601, Matrix::Bt709, Matrix::Bt2020, Matrix::Smpte240m,
                                  Matrix::Fcc};

std::shared_ptr<TestFrame> checkFrame(const std::vector<Variant> &variants, const Request &request,
                                      const std::shared_ptr<TestFrame> &in, Random &random)
{
    convert::Scaler converter(request);
    const Rect picture = in->geometry().picture;
    auto out =
        agreedOutput(variants, converter, in,
                     tightGeometry(*request.out.format, picture.width, picture.height), random);
    const reference::YuvSettings settings{request.in.format->name, request.in.colorimetry,
                                          request.resampler == ChromaResampler::Linear,
                                          request.in.site};
    EXPECT_EQ(reference::mismatch(out->map(), request.out.format->name,
                                  reference::yuvToRgb(in->map(), settings)),
              "");
    return out;
}

void checkRandomFrame(const std::vector<Variant> &variants, Request request, Random &random)
{
    request.in.colorimetry = {random.pick(kMatrices), random.coin()};
    request.in.site = {random.coin(), random.coin()};

    const int width = random.between(1, random.between(0, 3) == 0 ? 9 : 300);
    Geometry geometry = tightGeometry(*request.in.format, width, random.between(1, 11));
    geometry.interlaced = random.coin();
    if (random.between(0, 2) == 0) {
        Rect &picture = geometry.picture;
        picture.x = random.between(0, (geometry.width - 1) / 3);
        picture.y = random.between(0, geometry.height - 1);
        picture.width -= picture.x + random.between(0, (geometry.width - 1) / 3);
        picture.height = random.between(1, geometry.height - picture.y);
    }
    const bool aligned = random.between(0, 3) != 0;
    varyStrides(geometry, aligned, random);

    SCOPED_TRACE(testing::Message()
                 << request.in.format->name << " to " << request.out.format->name << ", "
                 << geometry.width << "x" << geometry.height << (geometry.interlaced ? "i" : "p")
                 << " cropped at " << geometry.picture.x << "," << geometry.picture.y
                 << (request.resampler == ChromaResampler::Linear ? ", linear" : ", nearest"));
    // Without a guard band, the sanitizer and Oclgrind see any read past a plane.
    const TestFrame::Placement placement{random.coin(), aligned ? 0 : random.between(0, 3)};
    checkFrame(variants, request, std::make_shared<TestFrame>(geometry, placement, random), random);
}

class Yuv2RgbFormat : public testing::TestWithParam<size_t> {
protected:
    static Request request(size_t output, ChromaResampler resampler)
    {
        return yuvToRgb(yuvFormats()[GetParam()], rgbFormats()[output % rgbFormats().size()],
                        resampler);
    }
};

TEST_P(Yuv2RgbFormat, SimdTargetsMatchTheReference)
{
    Random random;
    const std::vector<Variant> variants = simdVariants();
    for (size_t round = 0; round < 12 * rgbFormats().size() && !HasFailure(); round++) {
        for (const ChromaResampler resampler : {ChromaResampler::Nearest, ChromaResampler::Linear})
            checkRandomFrame(variants, request(round, resampler), random);
    }
}

// Each pair of formats is a program to compile, so each input tests only two of the outputs.
TEST_P(Yuv2RgbFormat, KernelsMatchTheReference)
{
    Random random;
    const std::vector<Variant> variants = allVariantsInTurn();
    for (int round = 0; round < 24 && !HasFailure(); round++) {
        checkRandomFrame(variants, request(GetParam(), ChromaResampler::Nearest), random);
        checkRandomFrame(variants, request(GetParam() + 5, ChromaResampler::Linear), random);
    }
}

INSTANTIATE_TEST_SUITE_P(Every, Yuv2RgbFormat, testing::Range<size_t>(0, yuvFormats().size()),
                         [](const auto &each) { return yuvFormats()[each.param].name; });

class Yuv2RgbColorimetry : public testing::TestWithParam<std::tuple<Matrix, bool>> {
protected:
    // Converts a frame whose samples `value` gives.
    template <typename Value>
    std::shared_ptr<TestFrame> convert(const char *format, int width, int height,
                                       const Value &value)
    {
        const Request request = Request::unscaled(
            {findFormat(format), {std::get<0>(GetParam()), fullRange()}}, typeOf("BGRx"));
        const auto in = std::make_shared<TestFrame>(
            tightGeometry(*request.in.format, width, height), TestFrame::Placement{}, random_);
        const HostImage &image = in->map();
        const GstVideoFormatInfo info = reference::formatInfo(format);
        for (int c = 0; c < 3; c++) {
            for (int y = 0; y < height >> info.h_sub[c]; y++) {
                for (int x = 0; x < width >> info.w_sub[c]; x++)
                    reference::setSample(image, info, c, x, y, value(c, x, y));
            }
        }
        return checkFrame(variants_, request, in, random_);
    }

    static bool fullRange() { return std::get<1>(GetParam()); }

    // Keeps the best SIMD target, and one other variant. Each colorimetry takes the next one.
    void keepTwoVariants()
    {
        const size_t turn = 2 * static_cast<size_t>(std::get<0>(GetParam())) + fullRange();
        if (variants_.size() > 2)
            variants_ = {variants_[0],
                         variants_[variants_.size() - 1 - turn % (variants_.size() - 1)]};
    }

private:
    Random random_;
    std::vector<Variant> variants_ = allVariantsInTurn();
};

TEST_P(Yuv2RgbColorimetry, AllValuesAreWithinOne)
{
    // Colorimetries differ only in constants, and the other tests compare all variants on each.
    keepTwoVariants();
    // The values are converted in slices that fit the cache.
    for (int firstV = 0; firstV < 256 && !HasFailure(); firstV += 8) {
        convert("Y444", 256, 8 * 256, [&](int component, int x, int y) {
            return std::array{x, y % 256, firstV + y / 256}[component];
        });
    }
}

TEST_P(Yuv2RgbColorimetry, GreyIsGreyFromBlackToWhite)
{
    for (const int unit : {1, 4}) {
        const int codes = 256 * unit;
        const auto out =
            convert(unit == 1 ? "I420" : "P010_10LE", codes, 2,
                    [&](int component, int x, int) { return component ? codes / 2 : x; });
        const auto pixel = [&](ptrdiff_t x) { return out->map().row(0, 0) + 4 * x; };
        for (int x = 0; x < codes; x++)
            ASSERT_TRUE(pixel(x)[0] == pixel(x)[1] && pixel(x)[1] == pixel(x)[2]) << "Y = " << x;
        EXPECT_EQ(*pixel(fullRange() ? 0 : 16 * unit), 0);
        EXPECT_EQ(*pixel(fullRange() ? codes - 1 : 235 * unit), 255);
    }
}

TEST_P(Yuv2RgbColorimetry, TenBitExtremesDoNotOverflow)
{
    constexpr std::array kCodes = {0, 1, 64, 511, 512, 960, 1022, 1023};
    convert("P010_10LE", 1024, 128, [&](int component, int x, int y) {
        return std::array{x, kCodes.at(y % 8), kCodes.at(y / 8 % 8)}[component];
    });
}

INSTANTIATE_TEST_SUITE_P(Every, Yuv2RgbColorimetry,
                         testing::Combine(testing::ValuesIn(kMatrices), testing::Bool()));

TEST(Yuv2Rgb, StreamingStoresChangeNoByte)
{
    Random random;
    const PixelFormat &format = *findFormat("NV12");
    const auto in = std::make_shared<TestFrame>(tightGeometry(format, 1930, 560),
                                                TestFrame::Placement{}, random);
    for (const char *name : {"BGRx", "RGB", "RGB16"}) {
        for (const Variant &variant : simdVariants()) {
            for (const ChromaResampler resampler :
                 {ChromaResampler::Nearest, ChromaResampler::Linear}) {
                convert::Scaler converter(yuvToRgb(format, *findFormat(name), resampler));
                expectStreamingChangesNoByte(variant, converter, in,
                                             tightGeometry(*findFormat(name), 1930, 560), random);
            }
        }
    }
}

TEST(Yuv2Rgb, LargeFramesAreRightAcrossThreads)
{
    Random random;
    const Request request =
        yuvToRgb(*findFormat("I420"), *findFormat("RGB"), ChromaResampler::Linear);
    for (const auto &[width, height] : {std::pair{1279, 721}, {kMaxDimension, 35}, {67, 8191}}) {
        checkFrame(simdVariants(), request,
                   std::make_shared<TestFrame>(tightGeometry(*request.in.format, width, height),
                                               TestFrame::Placement{}, random),
                   random);
    }
}

} // namespace
} // namespace clvideo::test
