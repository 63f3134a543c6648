// SPDX-License-Identifier: LGPL-2.1-or-later
// These tests check the pixels of warped frames, on every SIMD target and kernel variant.
#include "reference/samples.h"
#include "unit/scale_case.h"
#include "unit/warp_case.h"

namespace clvideo::test {
namespace {

using chain::ScaleMethod;

bool averages(const chain::Request &request)
{
    return request.method != ScaleMethod::Nearest && request.method != ScaleMethod::Bilinear;
}

// Frames have whole tiles in their middle. Half of them keep their size, and suit the wide kernels.
void checkRandomWarp(const std::vector<Variant> &variants, chain::Request request, Random &random)
{
    request.warps = true;
    const bool tiny = random.between(0, 7) == 0;
    const bool plain = !tiny && random.coin();
    ScaleCase work{request, {}, {}, 0, 0};
    placeSource(work, tiny ? random.between(1, 5) : 8 * random.between(8, 20),
                tiny ? random.between(1, 5) : 2 * random.between(20, 36), random);
    const PictureShape in{work.in.picture.width, work.in.picture.height};
    const bool affine = random.between(0, 2) == 0;
    const WarpCase warp = WarpCase::random(in, affine, random);
    Framing &framing = work.settings.framing;
    framing.warp = warp.view();
    framing.orientation = {request.transposed, !plain && random.coin(), !plain && random.coin()};
    const Rect source = framing.cropped(work.in.picture);
    work.width = plain ? roundUp(source.width, 8) : random.between(1, 90);
    work.height = plain ? source.height : random.between(1, 40);
    framing.fit =
        plain ? Fit::Stretch : random.pick(std::array{Fit::Stretch, Fit::Borders, Fit::Cover});
    random.fill(reinterpret_cast<uint8_t *>(&work.settings.background), sizeof(uint32_t));

    SCOPED_TRACE(warp);
    const bool patches = request.weightsByAlpha() && random.coin();
    const auto frame = patches ? work.patches(random) : work.noise(random);
    // A whole tile averages the same number of samples, so the reference needs an even slope. With
    // alpha, it knows only single samples.
    if (averages(request) && (!affine || request.weightsByAlpha()))
        scaledOutput(variants, work, frame, random);
    else
        checkedOutput(variants, work, frame, random);
}

chain::Request randomRequest(const PixelFormat &in, const PixelFormat &out, Random &random)
{
    chain::Request request = randomParameters(in, out, random);
    request.method =
        random.pick(std::array{ScaleMethod::Nearest, ScaleMethod::Bilinear, ScaleMethod::Bilinear,
                               ScaleMethod::Auto, ScaleMethod::Lanczos});
    return request;
}

TEST(Warp, SimdMatchesTheReferenceForEveryFormat)
{
    Random random;
    const std::vector<const PixelFormat *> outputs = scalerOutputs();
    for (const PixelFormat *in : scalerInputs()) {
        checkRandomWarp(simdVariants(), randomRequest(*in, *random.pick(outputs), random), random);
        ASSERT_FALSE(HasFailure());
    }
}

TEST(Warp, SimdMatchesTheReferenceWhereTheBytesKeepTheirFormat)
{
    Random random;
    for (int round = 0; round < 42 && !HasFailure(); round++) {
        const PixelFormat &format = *findFormat(
            std::array{"GRAY8", "NV12", "I420", "BGRx", "ARGB", "A420", "Y444"}.at(round % 7));
        chain::Request request = randomRequest(format, format, random);
        request.out.colorimetry = request.in.colorimetry;
        checkRandomWarp(simdVariants(), request, random);
    }
}

TEST(Warp, AveragedSamplesLendNoColourFromTransparentPixels)
{
    Random random;
    ScaleCase work = ScaleCase::plain("RGBA", 160, 120, "RGBA", 24, 18);
    work.parameters.method = ScaleMethod::Auto;
    work.parameters.warps = true;
    work.settings.background = 0xffffffff;
    work.settings.framing.warp = WarpCase::random({160, 120}, true, random).view();
    const auto in = work.noise(random);
    for (int y = 0; y < 120; y++) {
        for (ptrdiff_t x = 0; x < 160; x++)
            std::fill_n(in->map().row(0, y) + 4 * x, 4, random.coin() ? 255 : 0);
    }
    const auto out = scaledOutput(simdVariants(), work, in, random);
    const reference::Samples samples(out->map(), "RGBA");
    int partial = 0;
    for (int at = 0; at < 24 * 18; at++) {
        const int alpha = samples.at(3, at % 24, at / 24);
        partial += alpha > 0 && alpha < 255;
        ASSERT_TRUE(alpha == 0 || samples.at(1, at % 24, at / 24) == 255) << at;
    }
    EXPECT_GT(partial, 50);
}

struct Program {
    const char *in;
    const char *out;
    ScaleMethod method;
    std::optional<chain::TensorType> tensor{};
    ColorSpace from{};
};

constexpr std::array<Program, 7> kPrograms = {{
    {"NV12", "NV12", ScaleMethod::Auto},
    {"BGRx", "RGB", ScaleMethod::Nearest},
    {"YUY2", "RGBP", ScaleMethod::Bilinear, chain::TensorType::Float32},
    {"A420", "BGRA", ScaleMethod::Auto},
    {"ARGB64", "ARGB64", ScaleMethod::Bilinear},
    {"P010_10LE", "BGRx", ScaleMethod::Bilinear, {}, kHlg},
    {"v210", "UYVY", ScaleMethod::Bilinear},
}};

class WarpProgram : public testing::TestWithParam<size_t> {};

TEST_P(WarpProgram, KernelsMatchTheReference)
{
    const Program &program = kPrograms.at(GetParam());
    chain::Request request = ScaleCase::plain(program.in, 1, 1, program.out, 1, 1).parameters;
    request.method = program.method;
    request.tensor = program.tensor;
    request.in.space = program.from;
    request.in.site = {true, false};
    Random random;
    const std::vector<Variant> variants = allVariantsInTurn();
    for (int round = 0; round < 8 && !HasFailure(); round++)
        checkRandomWarp(variants, request, random);
}

INSTANTIATE_TEST_SUITE_P(Every, WarpProgram, testing::Range<size_t>(0, kPrograms.size()),
                         [](const auto &each) {
                             const Program &program = kPrograms.at(each.param);
                             return std::string(program.in) + "_to_" + program.out;
                         });

} // namespace
} // namespace clvideo::test
