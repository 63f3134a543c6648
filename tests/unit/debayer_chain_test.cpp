// SPDX-License-Identifier: LGPL-2.1-or-later
// These tests take raw frames through the rest of the chain: to any size, format and chroma site.
#include "debayer/demosaicer.h"
#include "reference/pixels.h"
#include "support/types.h"
#include "unit/scale_case.h"

namespace clvideo::test {
namespace {

using namespace debayer;

class DebayerChain : public testing::Test {
protected:
    // The reference is in two steps. debayer_test.cpp compares the first with real numbers, and
    // checkedOutput() the second.
    void check(const std::vector<Variant> &variants, const Parameters &parameters, int longest)
    {
        const int binning = parameters.binning;
        const int width = random.between(2, longest) * binning + random.between(0, 3);
        const int height = random.between(2, longest / 3) * binning + random.between(0, 3);
        Geometry geometry = tightGeometry(parameters.in->rowBytes(width), width, height);
        geometry.picture.x = random.between(0, std::min(width - 2 * binning, 3));
        geometry.picture.y = random.between(0, std::min(height - 2 * binning, 3));
        geometry.picture.width -= geometry.picture.x;
        geometry.picture.height -= geometry.picture.y;
        const auto raw = std::make_shared<TestFrame>(
            geometry, TestFrame::Placement{random.coin(), 0, random.coin()}, random);
        const auto controls = std::make_shared<Controls>();
        controls->edit([&](Settings &settings) {
            settings.gamma = random.coin() ? Gamma::Srgb : Gamma::None;
            settings.saturation = random.between(0, 3) == 0 ? 1.3 : 1;
        });

        Parameters unscaled = parameters;
        unscaled.out = rowTypeFor(parameters.out);
        ScaleCase work;
        work.parameters = {unscaled.out, parameters.out, chain::ScaleMethod::Auto};
        work.in = pictureOf(geometry, binning, *unscaled.out.format);
        const bool scales = parameters.scales && random.between(0, 3) != 0;
        work.width = scales ? random.between(1, 2 * work.in.width) / random.between(1, 3) + 1
                            : work.in.width;
        work.height = scales ? random.between(1, 2 * work.in.height) / random.between(1, 3) + 1
                             : work.in.height;
        work.settings.framing.fit = random.coin() ? Fit::Borders : Fit::Stretch;
        SCOPED_TRACE(work);

        Demosaicer first(unscaled, controls);
        first.beginFrame({raw}, {});
        const auto expected =
            checkedOutput({variants.front()}, work,
                          agreedOutput({variants.front()}, first, raw, work.in, random), random);

        Demosaicer whole(parameters, controls);
        SCOPED_TRACE(whole.kind());
        whole.setFraming(work.settings.framing);
        whole.beginFrame({raw}, {});
        const auto out = agreedOutput(onCopies(variants), whole, raw, work.out(), random);
        EXPECT_EQ(reference::mismatch(out->map(), expected->map()), "");
    }

    Parameters anyParameters(const PixelFormat &out)
    {
        Parameters parameters{random.coin() ? &rawFormats()[0] : &random.pick(rawFormats()),
                              static_cast<Pattern>(random.between(0, 3)),
                              static_cast<Method>(random.between(0, 2)), typeOf(out)};
        parameters.out.site = {random.coin(), random.coin()};
        if (out.hasChroma())
            parameters.out.colorimetry = {random.coin() ? Matrix::Bt709 : Matrix::Bt601,
                                          random.coin()};
        parameters.mono = random.between(0, 5) == 0;
        parameters.binning = random.pick(std::array{1, 1, 2, 4});
        parameters.correctsDefects = random.between(0, 3) == 0;
        parameters.scales = true;
        return parameters;
    }

    Random random;
};

TEST_F(DebayerChain, SimdTargetsMatchTheReferenceInEveryFormat)
{
    for (const PixelFormat *out : scalerOutputs()) {
        for (int round = 0; round < 8 && !HasFailure(); round++)
            check(simdVariants(), anyParameters(*out), 100);
    }
}

TEST_F(DebayerChain, LargeFramesAreRightAcrossThreads)
{
    for (const char *name : {"NV12", "BGRx", "P010_10LE"})
        check({simdVariants().front()}, anyParameters(*findFormat(name)), 1000);
}

// Scaling loses no depth that the output has.
TEST_F(DebayerChain, RowsAreAsFineAsTheOutput)
{
    for (const PixelFormat *out : scalerOutputs()) {
        const PixelFormat &rows = *rowTypeFor(typeOf(*out)).format;
        EXPECT_GE(rows.depth, out->depth) << out->name;
        EXPECT_LE(rows.chromaShiftX, out->chromaShiftX) << out->name;
        EXPECT_LE(rows.chromaShiftY, out->chromaShiftY) << out->name;
    }
}

TEST_F(DebayerChain, KernelsScale)
{
    Parameters parameters{findRawFormat(""), {}, {}, typeOf("NV12")};
    parameters.out.site.cositedX = true;
    parameters.binning = 2;
    parameters.scales = true;
    for (int round = 0; round < 12 && !HasFailure(); round++)
        check(allVariantsInTurn(), parameters, 50);
}

TEST_F(DebayerChain, KernelsWriteOtherFormats)
{
    const Parameters parameters{
        findRawFormat("12le"), {}, {}, typeOf(random.coin() ? "v210" : "UYVY")};
    for (int round = 0; round < 6 && !HasFailure(); round++)
        check(allVariantsInTurn(), parameters, 50);
}

} // namespace
} // namespace clvideo::test
