// SPDX-License-Identifier: LGPL-2.1-or-later
#include "device-sim/driver.h"
#include "hog/extractor.h"
#include "reference/hog.h"
#include "schedule/scratch_frame.h"
#include "unit/streaming.h"

#include <cmath>

namespace clvideo::test {
namespace {

using hog::Output;

// These formats cover each arrangement of samples.
const std::vector<std::string> kKernelFormats = {"GRAY8", "UYVY", "RGB", "xBGR"};
const std::vector<std::string> kFormats = {"GRAY8", "NV12", "I420", "Y444", "YUY2", "UYVY",
                                           "RGB",   "BGR",  "RGBA", "BGRx", "ARGB", "xBGR"};

class Hog : public testing::Test {
protected:
    struct Case {
        std::string format;
        hog::Parameters parameters;
        std::shared_ptr<TestFrame> in;
    };

    Case randomCase(const std::string &format, Output output, int mostWidth, int mostHeight)
    {
        Case made{format, {}, nullptr};
        hog::Parameters &parameters = made.parameters;
        parameters.bins = random.pick(std::array{2, 9, 9, 18, 64, random.between(3, 63)});
        parameters.cellSize = std::min(random.pick(std::array{4, 8, 8, 32, random.between(5, 31)}),
                                       std::min(mostWidth, mostHeight) / 2);
        parameters.isSigned = random.coin();
        parameters.gamma = random.coin();
        parameters.output = output;
        parameters.glyphFormat = findFormat(random.pick(std::array{"BGRx", "ARGB", "RGB"}));

        const int least = output == Output::Blocks ? 2 * parameters.cellSize : 1;
        const auto side = [&](int most) {
            return random.between(least, random.between(0, 4) == 0 ? least + 2 : most);
        };
        const Rect picture{random.between(0, 3), random.between(0, 1), side(mostWidth),
                           side(mostHeight)};
        const auto fill = [&](const auto &layout) {
            parameters.in = Channels::of(layout);
            Geometry geometry =
                tightGeometry(layout, picture.x + picture.width, picture.y + picture.height);
            geometry.picture = picture;
            varyStrides(geometry, random.coin(), random);
            made.in =
                std::make_shared<TestFrame>(geometry, TestFrame::Placement{random.coin()}, random);
        };
        fill(*findFormat(format));

        // Faint noise produces ties, flat pixels, and the square roots that are closest together.
        const int mask = random.pick(std::array{255, 255, 15, 1});
        const int base = random.coin() ? 0 : 255 - mask;
        const HostImage &image = made.in->map();
        for (int y = 0; y < image.height; y++) {
            for (int x = 0; x < image.planes[0].rowBytes; x++)
                image.row(0, y)[x] = base + (image.row(0, y)[x] & mask);
        }
        return made;
    }

    static Geometry outputGeometry(const Case &each)
    {
        const hog::Parameters &parameters = each.parameters;
        const Rect picture = each.in->geometry().picture;
        if (parameters.output == Output::Gradient)
            return hog::gradientGeometry(picture.width, picture.height);
        if (parameters.output == Output::Glyphs)
            return tightGeometry(*parameters.glyphFormat, picture.width, picture.height);
        return hog::blockGeometry(parameters.blocksIn(picture.width),
                                  parameters.blocksIn(picture.height), parameters.bins);
    }

    std::shared_ptr<TestFrame> run(const Variant &variant, const Case &each)
    {
        hog::Extractor extractor(each.parameters);
        const TestFrame::Placement placement{random.coin(), 8 * random.between(16, 24)};
        auto out = std::make_shared<TestFrame>(outputGeometry(each), placement, random);
        each.in->unmap();
        variant.run(extractor, each.in, out);
        EXPECT_TRUE(out->onlyRowsChanged());
        return out;
    }

    void check(const std::vector<Variant> &variants, const Case &each)
    {
        const hog::Parameters &parameters = each.parameters;
        const Rect picture = each.in->geometry().picture;
        SCOPED_TRACE(testing::Message()
                     << each.format << " " << picture.width << "x" << picture.height << ", "
                     << parameters.bins << " bins, cells of " << parameters.cellSize << ", signed "
                     << parameters.isSigned << ", gamma " << parameters.gamma);
        if (parameters.output == Output::Glyphs) {
            hog::Extractor extractor(parameters);
            agreedOutput(variants, extractor, each.in, outputGeometry(each), random);
            return;
        }

        const reference::Hog expected(each.in->map(), each.format, parameters);
        for (const Variant &variant : variants) {
            const std::shared_ptr<TestFrame> out = run(variant, each);
            EXPECT_EQ(parameters.output == Output::Blocks ? expected.blockMismatch(out->map())
                                                          : expected.gradientMismatch(out->map()),
                      "")
                << variant.name;
        }
    }

    // Returns a frame like a photograph: its channels have the same gradients but for a little
    // noise, so they often tie or nearly tie.
    Case nearTies(Output output)
    {
        Case made{"BGR", {}, nullptr};
        made.parameters.in = Channels::of(*findFormat("BGR"));
        made.parameters.output = output;
        made.in = std::make_shared<TestFrame>(tightGeometry(*findFormat("BGR"), 48, 2048),
                                              TestFrame::Placement{}, random);
        const HostImage &image = made.in->map();
        for (int y = 0; y < image.height; y++) {
            for (int x = 0; x < image.planes[0].rowBytes; x++)
                image.row(0, y)[x] = y / 8 % 251 + image.row(0, y)[x] % 6;
        }
        return made;
    }

    static constexpr std::array kOutputs = {Output::Gradient, Output::Blocks, Output::Glyphs};
    Random random;
};

TEST_F(Hog, SimdMatchesTheReference)
{
    for (const Output output : kOutputs) {
        for (const std::string &format : kFormats) {
            check(simdVariants(), randomCase(format, output, 150, 40));
            check(simdVariants(), randomCase(format, output, 90, 70));
        }
        // These frames are several strips wide.
        for (int round = 0; round < 3; round++)
            check(simdVariants(), randomCase(random.pick(kFormats), output, 1500, 14));
    }
}

TEST_F(Hog, KernelsMatchTheReferenceAndSimd)
{
    std::vector<Variant> variants = kernelVariants();
    variants.insert(variants.begin(), simdVariants().front());
    for (const Output output : kOutputs) {
        for (const std::string &format : kKernelFormats) {
            for (int round = 0; round < 2; round++)
                check(variants, randomCase(format, output, 45, 22));
        }
    }
}

TEST_F(Hog, SimdBreaksNearTiesAsOpenCvDoes)
{
    check(simdVariants(), nearTies(Output::Gradient));
}

TEST_F(Hog, KernelsBreakNearTiesAsOpenCvDoes)
{
    check(kernelVariants(), nearTies(Output::Gradient));
    check(kernelVariants(), nearTies(Output::Blocks));
}

// A device that rounds toward zero may choose another channel at a near tie. The self-check must
// not reject it for that, so no check may hold one.
TEST_F(Hog, ProbesHoldNoNearTie)
{
    // The difference, its square and the sum add up to 4 ulp of error, in each of two channels.
    constexpr double kRoundingError = 8 * 0x1p-23;
    const auto counters = std::make_shared<ElementRun>();
    for (const char *format : {"RGB", "BGRx", "xRGB"}) {
        hog::Parameters parameters;
        parameters.in = Channels::of(*findFormat(format));
        for (int size = hog::kMinCellSize; size <= hog::kMaxCellSize; size++) {
            parameters.cellSize = size;
            for (const SelfCheck &check : hog::Extractor(parameters).selfChecks()) {
                ScratchFrame in(check.inputs[0], Access::Read, true, counters);
                in.paint(8);
                EXPECT_GT(reference::Hog(in.map(), format, parameters).smallestLead(),
                          kRoundingError)
                    << format << ", cells of " << size;
            }
        }
    }
}

TEST_F(Hog, LargeCellsAndManyStripsOnADevice)
{
    const std::vector<Variant> variants = allVariants();
    for (const Output output : {Output::Blocks, Output::Glyphs}) {
        Case each = randomCase("GRAY8", output, 64, 64);
        for (const auto &[cellSize, width, height] : {std::array{32, 130, 70}, {4, 700, 380}}) {
            each.parameters.bins = 64;
            each.parameters.cellSize = cellSize;
            each.in = std::make_shared<TestFrame>(
                tightGeometry(*findFormat("GRAY8"), width, height), TestFrame::Placement{}, random);
            check({variants.front(), variants[variants.size() - 2], variants.back()}, each);
        }
    }
}

TEST_F(Hog, StreamingStoresChangeNoByte)
{
    const auto in = std::make_shared<TestFrame>(tightGeometry(*findFormat("GRAY8"), 1931, 280),
                                                TestFrame::Placement{}, random);
    for (const Variant &variant : simdVariants()) {
        hog::Extractor extractor{hog::Parameters()};
        expectStreamingChangesNoByte(variant, extractor, in, hog::gradientGeometry(1931, 280),
                                     random);
    }
}

TEST_F(Hog, WorkGroupSizeChangesNoBit)
{
    for (const Output output : kOutputs) {
        const Case each = randomCase("GRAY8", output, 257, 64);
        const Variant variant = kernelVariants().back();
        const std::shared_ptr<TestFrame> usual = run(variant, each);
        driver().maxWorkGroup = 6;
        EXPECT_EQ(reference::mismatch(run(variant, each)->map(), usual->map()), "");
        driver().reset();
    }
}

TEST_F(Hog, FixedPointSamplesDoNotDependOnTheRootsRounding)
{
    const hog::FixedPointScale fixedPoint = hog::fixedPointScale(true);
    for (int sample = 0; sample < 256; sample++) {
        const double scaled = std::sqrt(sample) * fixedPoint.scale + fixedPoint.offset;
        EXPECT_GT(std::abs(scaled - std::round(scaled)), 0.028) << sample;
        EXPECT_LT(scaled, 32768);
    }
}

} // namespace
} // namespace clvideo::test
