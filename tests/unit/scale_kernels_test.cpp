// SPDX-License-Identifier: LGPL-2.1-or-later
// Each set of parameters is a program to compile, so a few sets stand for all, and each runs many
// frames. CLVIDEO_TEST_KERNELS=all also runs every format as input and as output.
#include "device-sim/driver.h"
#include "reference/pixels.h"
#include "reference/samples.h"
#include "unit/scale_case.h"

namespace clvideo::test {
namespace {

using chain::ScaleMethod;
using chain::TensorType;

enum Trait {
    kTransposed = 1,
    kSameSize = 2,
    kLinear = 4,
    kCosited = 8,
    kOtherMatrix = 16,
    kOtherRange = 32,
    kOtherSite = 64,
    kDeinterlaces = 128,
    kTopLeft = 256,
};

struct Program {
    const char *in;
    const char *out;
    ScaleMethod method;
    int traits = 0;
    std::optional<TensorType> tensor{};
    ColorSpace from{};
    ColorSpace to{};

    chain::Request parameters() const
    {
        chain::Request result = ScaleCase::plain(in, 1, 1, out, 1, 1).parameters;
        result.method = method;
        result.tensor = tensor;
        result.transposed = traits & kTransposed;
        result.sameSize = traits & kSameSize;
        result.deinterlaces = traits & kDeinterlaces;
        result.in.space = from;
        result.out.space = to;
        if (traits & kLinear)
            result.resampler = chain::ChromaResampler::Linear;
        if (traits & kCosited)
            result.in.site = result.out.site = {true, (traits & kTopLeft) != 0};
        if (traits & kOtherSite)
            result.in.site = {!result.out.site.cositedX, true};
        if (traits & kOtherMatrix)
            result.out.colorimetry.matrix = Matrix::Bt601;
        if (traits & kOtherRange)
            result.out.colorimetry.fullRange = !result.out.colorimetry.fullRange;
        return result;
    }
};

constexpr std::array<Program, 23> kPrograms = {{
    {"YUY2", "BGRx", ScaleMethod::Bilinear, kSameSize},
    {"NV12", "NV12", ScaleMethod::Lanczos, kCosited},
    {"I420", "BGRx", ScaleMethod::Auto, kDeinterlaces},
    {"NV12", "RGB", ScaleMethod::Bilinear, kTransposed | kSameSize | kLinear},
    {"BGRx", "NV12", ScaleMethod::Bilinear, kSameSize | kCosited},
    {"UYVY", "I420", ScaleMethod::Nearest, kSameSize},
    {"RGBA", "A420", ScaleMethod::CatmullRom, kTransposed},
    {"A420", "ARGB64", ScaleMethod::Bilinear2, kLinear | kCosited},
    {"P010_10LE", "v210", ScaleMethod::Bilinear, kOtherMatrix},
    {"v210", "YVYU", ScaleMethod::Mitchell, kOtherRange},
    {"NV12_10LE40", "I422_10LE", ScaleMethod::Bilinear},
    {"NV12_16L32S", "RGB16", ScaleMethod::Bilinear, kSameSize},
    {"RGB16", "Y41B", ScaleMethod::FourTap, kCosited},
    {"GRAY16_BE", "P010_10LE", ScaleMethod::Bilinear, kTransposed},
    {"ARGB64", "GRAY16_BE", ScaleMethod::Hermite},
    {"NV12", "RGBP", ScaleMethod::Bilinear, 0, TensorType::Float32},
    {"I420_10LE", "BGR", ScaleMethod::Bilinear2, 0, TensorType::Float16},
    {"RGB", "RGB", ScaleMethod::Bilinear, kSameSize, TensorType::Int8},
    {"GBR", "GRAY8", ScaleMethod::Nearest, 0, TensorType::Uint8},
    {"P010_10LE", "NV12", ScaleMethod::Bilinear, kCosited, {}, kPq},
    {"I420_10LE", "RGBP", ScaleMethod::Bilinear2, kDeinterlaces, TensorType::Float32, kHlg},
    {"ARGB64", "BGRA", ScaleMethod::Bilinear, 0, {}, kWideSdr, kHlg},
    {"A420", "A420", ScaleMethod::Bilinear, kTransposed},
}};

void checkRandomFrames(const chain::Request &parameters, int rounds, Random &random)
{
    const std::vector<Variant> variants = allVariantsInTurn();
    for (int round = 0; round < rounds && !testing::Test::HasFailure(); round++) {
        ScaleCase work = randomCase(parameters, random);
        // One crop misses the frame.
        if (round == 1)
            work.settings.framing.crop = Rect{0, work.in.picture.height, 8, 8};
        const bool patches = parameters.weightsByAlpha() && round % 2 == 0;
        checkedOutput(variants, work, patches ? work.patches(random) : work.noise(random), random);
    }
}

class ScaleProgram : public testing::TestWithParam<size_t> {};

TEST_P(ScaleProgram, KernelsMatchTheReference)
{
    const Program &program = kPrograms.at(GetParam());
    if (!reference::knowsFormat(program.in) || !reference::knowsFormat(program.out))
        GTEST_SKIP() << "This GStreamer lacks a format";
    Random random;
    checkRandomFrames(program.parameters(), 17, random);
}

INSTANTIATE_TEST_SUITE_P(Every, ScaleProgram, testing::Range<size_t>(0, kPrograms.size()),
                         [](const auto &each) {
                             const Program &program = kPrograms.at(each.param);
                             return std::string(program.in) + "_to_" + program.out;
                         });

// Each takes two programs or more, so the seed chooses some.
std::vector<Program> someOf(std::vector<Program> programs, size_t count, Random &random)
{
    if (wantsKernels("all"))
        return programs;
    const size_t first = random.between(0, static_cast<int>(programs.size()) - 1);
    std::vector<Program> some;
    for (size_t index = 0; index < count; index++)
        some.push_back(programs[(first + 3 * index) % programs.size()]);
    return some;
}

// Leaves out the short kernels, unless the simulated device has no others.
std::vector<Variant> gpusWithRoom()
{
    std::vector<Variant> variants = gpuVariants();
    if (variants.size() > 1)
        variants.erase(variants.begin());
    return variants;
}

bool hasRoom(const Variant &variant)
{
    return variant.name == "small-gpu kernel" || variant.name == "large-gpu kernel";
}

// Runs a variant into aligned rows. `has` says whether it must launch the named kernel.
void expectOutputFrom(const char *kernel, bool has, const Variant &variant, const ScaleCase &work,
                      const std::shared_ptr<TestFrame> &in, TestFrame &expected, Random &random)
{
    convert::Scaler scaler(work.parameters, work.settings);
    const auto out =
        std::make_shared<TestFrame>(work.out(), TestFrame::Placement{true, 64}, random);
    const int before = driver().launchesOf(kernel);
    in->unmap();
    variant.run(scaler, in, out);
    EXPECT_EQ(driver().launchesOf(kernel) > before, has) << variant.name << work;
    EXPECT_TRUE(out->onlyRowsChanged()) << variant.name << work;
    EXPECT_EQ(reference::mismatch(out->map(), expected.map()), "") << variant.name << work;
}

// A GPU has a kernel of its own for whole frames of aligned rows, which random cases seldom are.
TEST(Reformat, KernelsMatchTheReference)
{
    Random random;
    const std::vector<Variant> variants = gpusWithRoom();
    const std::vector<Program> programs = {{"UYVY", "NV21", {}},
                                           {"NV12", "YV12", {}},
                                           {"I420", "YVYU", {}},
                                           {"RGB", "UYVY", {}, kCosited},
                                           {"xBGR", "NV12", {}, kCosited},
                                           {"BGRx", "I420", {}},
                                           {"BGR", "ARGB", {}},
                                           {"RGBA", "BGR", {}}};
    for (Program program : someOf(programs, 2, random)) {
        program.traits |= kSameSize;
        for (int round = 0; round < 8; round++) {
            const int width = 32 * random.between(1, 10);
            const int height = 2 * random.between(5, 10);
            ScaleCase work =
                ScaleCase::plain(program.in, width, height, program.out, width, height);
            work.parameters = program.parameters();
            const auto in = std::make_shared<TestFrame>(work.in, TestFrame::Placement{}, random);
            const auto expected = checkedOutput({simdVariants().front()}, work, in, random);
            for (const Variant &variant : variants)
                expectOutputFrom("reformat", hasRoom(variant), variant, work, in, *expected,
                                 random);
        }
    }
}

// The formats cover every size of word and of element, and planes in any order.
TEST(ScaleWide, KernelsMatchTheReference)
{
    Random random;
    const std::vector<Variant> variants = gpusWithRoom();
    const Variant &variant = variants.front();
    constexpr ScaleMethod kMethod = ScaleMethod::Bilinear;
    const std::vector<Program> programs = {
        {"NV12", "BGRx", kMethod},
        {"I420", "RGBP", kMethod, 0, TensorType::Float32},
        {"UYVY", "RGB", kMethod, kTransposed},
        {"NV21", "BGR", kMethod, 0, TensorType::Float16},
        {"RGBA", "ABGR", kMethod},
        {"BGR", "RGB", ScaleMethod::Nearest, 0, TensorType::Float32},
        {"NV12", "NV21", kMethod, kOtherMatrix | kCosited},
        {"A420", "xRGB", kMethod, kTransposed | kLinear},
        {"xBGR", "GBR", kMethod},
        {"YVYU", "GRAY8", kMethod, 0, TensorType::Int8}};
    for (const Program &program : someOf(programs, 3, random)) {
        for (int round = 0; round < 12 && !HasFailure(); round++) {
            ScaleCase work = randomCase(program.parameters(), Sizing::Scaled, random);
            work.width = roundUp(work.width, 8);
            work.placement = {random.coin(), 0};
            for (PlaneShape &plane : work.in.planes)
                plane.stride = roundUp(plane.rowBytes, 4);
            const auto in = work.noise(random);
            const auto expected = checkedOutput({simdVariants().front()}, work, in, random);
            const bool has =
                variant.name == "small-gpu kernel" && !work.transform().destination.empty();
            expectOutputFrom("scale_wide", has, variant, work, in, *expected, random);
        }
    }
}

TEST(Reduction, KernelsMatchTheReference)
{
    Random random;
    const std::vector<Variant> variants = gpusWithRoom();
    const std::vector<Program> programs = {{"NV12", "NV12", ScaleMethod::Lanczos, kCosited},
                                           {"I420", "BGRx", ScaleMethod::Bilinear2},
                                           {"UYVY", "RGB", ScaleMethod::Mitchell, kDeinterlaces},
                                           {"xBGR", "GBR", ScaleMethod::Bilinear2},
                                           {"RGBA", "ABGR", ScaleMethod::Hermite}};
    for (const Program &program : someOf(programs, 1, random)) {
        for (int round = 0; round < 8 && !HasFailure(); round++) {
            ScaleCase work =
                ScaleCase::plain(program.in, 16 * random.between(2, 12), random.between(24, 40),
                                 program.out, random.between(1, 100), random.between(1, 4));
            work.parameters = program.parameters();
            work.in.interlaced = random.coin();
            work.settings.framing.crop =
                Rect{random.between(0, 9), random.between(0, 3), random.between(1, 200), 40};
            work.turn({false, random.coin(), random.coin()});
            work.placement = {random.coin(), 0};
            const auto in = work.noise(random);
            const auto expected = checkedOutput({simdVariants().front()}, work, in, random);
            const int before = driver().launchesOf("filter_across");
            for (const Variant &variant : variants)
                expectOutputFrom("filter_down", hasRoom(variant), variant, work, in, *expected,
                                 random);
            EXPECT_EQ(driver().launchesOf("filter_across") > before,
                      variants.back().name == "large-gpu kernel");
        }
    }
}

TEST(ToneMap, KernelsMatchTheReference)
{
    Random random;
    const std::vector<Variant> variants = gpusWithRoom();
    const std::vector<Program> programs = {{"P010_10LE", "NV12", {}, kCosited, {}, kPq},
                                           {"I420_10LE", "I420", {}, kCosited | kTopLeft, {}, kHlg},
                                           {"I420_10LE", "NV21", {}, kOtherRange, {}, kWideSdr},
                                           {"P010_10LE", "YV12", {}, kOtherMatrix, {}, kHlg, kPq}};
    for (Program program : someOf(programs, 1, random)) {
        program.traits |= kSameSize;
        for (int round = 0; round < 6 && !HasFailure(); round++) {
            const int width = 4 * random.between(1, 40);
            const int height = 2 * random.between(1, 6);
            ScaleCase work =
                ScaleCase::plain(program.in, width, height, program.out, width, height);
            work.parameters = program.parameters();
            work.settings.peak = random.between(100, 10000);
            const auto in = std::make_shared<TestFrame>(work.in, TestFrame::Placement{}, random);
            const auto expected = checkedOutput({simdVariants().front()}, work, in, random);
            for (const Variant &variant : variants)
                expectOutputFrom("tone_map", hasRoom(variant), variant, work, in, *expected,
                                 random);
        }
    }
}

// That kernel only copies chroma, so it must leave these frames to the others.
TEST(Reformat, KernelsMoveChromaToAnotherSite)
{
    Random random;
    ScaleCase work = ScaleCase::plain("NV12", 64, 16, "I420", 64, 16);
    work.parameters = Program{"NV12", "I420", {}, kSameSize | kOtherSite}.parameters();
    checkedOutput({simdVariants().front(), kernelVariants().back()}, work,
                  std::make_shared<TestFrame>(work.in, TestFrame::Placement{}, random), random);
}

TEST(ScaleEveryFormat, KernelsMatchTheReference)
{
    if (!wantsKernels("all"))
        GTEST_SKIP() << "Set CLVIDEO_TEST_KERNELS=all to run this";
    Random random;
    const std::vector<const PixelFormat *> inputs = scalerInputs();
    const std::vector<const PixelFormat *> outputs = scalerOutputs();
    const size_t offset = random.between(0, static_cast<int>(outputs.size()) - 1);
    for (size_t index = 0; index < inputs.size(); index++) {
        const PixelFormat &out = *outputs[(index + offset) % outputs.size()];
        chain::Request parameters = randomParameters(*inputs[index], out, random);
        if (index % 4 == 0)
            parameters.in.space = random.pick(std::array{kPq, kHlg, kWideSdr});
        checkRandomFrames(parameters, 20, random);
    }
}

} // namespace
} // namespace clvideo::test
