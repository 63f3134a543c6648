// SPDX-License-Identifier: LGPL-2.1-or-later
// These tests say which loops and kernels common frames take.
#include "cpu/simd.h"
#include "debayer/demosaicer.h"
#include "support/types.h"
#include "unit/scale_case.h"

#include <hwy/targets.h>

namespace clvideo::test {
namespace {

class Plans : public testing::Test {
protected:
    std::string planOf(const Variant &variant, const ScaleCase &work)
    {
        convert::Scaler scaler(work.parameters, work.settings);
        return variant.run(scaler, frameOf(work.in), frameOf(work.out()));
    }

    std::string planOf(const Variant &variant, const debayer::Parameters &parameters, int width,
                       int height, debayer::Gamma gamma = {})
    {
        const auto controls = std::make_shared<debayer::Controls>();
        controls->edit([&](debayer::Settings &settings) { settings.gamma = gamma; });
        debayer::Demosaicer demosaicer(parameters, controls);
        const auto in = frameOf(tightGeometry(parameters.in->rowBytes(256), 256, 32));
        demosaicer.beginFrame({in}, {});
        return variant.run(demosaicer, in,
                           frameOf(tightGeometry(*parameters.out.format, width, height)));
    }

    std::shared_ptr<TestFrame> frameOf(const Geometry &geometry)
    {
        return std::make_shared<TestFrame>(geometry, TestFrame::Placement{}, random);
    }

    static ScaleCase same(const char *from, const char *to)
    {
        ScaleCase work = ScaleCase::plain(from, 64, 48, to, 64, 48);
        work.parameters.sameSize = true;
        return work;
    }

    Random random;
    const Variant cpu = simdVariants().front();
};

TEST_F(Plans, ATensorOfYuvBytesTakesAFusedLoop)
{
    ScaleCase work = ScaleCase::plain("NV12", 200, 48, "RGBP", 64, 40);
    work.parameters.tensor = chain::TensorType::Float32;
    work.settings.framing.fit = Fit::Letterbox;
    // A build for no vectors has no such loop.
    const bool vectors = cpu.name != "SCALAR" && cpu.name != "EMU128";
    EXPECT_EQ(planOf(cpu, work) == "NV12 200x48 -> fused scale-to-tensor -> RGBP 64x40 tensor",
              vectors);
}

// An application may share Highway with us, and limit it.
TEST_F(Plans, AskingForTheInstructionSetDoesNotChangeIt)
{
    const std::vector<Variant> all = simdVariants();
    hwy::DisableTargets(all.size() > 1 ? hwy::SupportedAndGeneratedTargets().front() : 0);
    for (int round = 0; round < 2; round++)
        EXPECT_EQ(cpu::simdTargetName(), all.at(all.size() > 1 ? 1 : 0).name);
    hwy::DisableTargets(0);
}

TEST_F(Plans, FramesThatKeepTheirPixelsTakeAFusedLoop)
{
    EXPECT_EQ(planOf(cpu, same("NV12", "BGRx")), "NV12 64x48 -> fused yuv-to-rgb -> BGRx 64x48");
    EXPECT_EQ(planOf(cpu, same("BGRx", "NV12")), "BGRx 64x48 -> fused rgb-to-yuv -> NV12 64x48");
    EXPECT_EQ(planOf(cpu, same("YUY2", "I420")), "YUY2 64x48 -> fused repack -> I420 64x48");

    ScaleCase turned = ScaleCase::plain("NV12", 64, 48, "RGB", 48, 64);
    turned.turn({true, true, false});
    EXPECT_EQ(planOf(cpu, turned), "NV12 64x48 -> transpose -> fused yuv-to-rgb -> RGB 48x64");

    ScaleCase resited = same("NV12", "I420");
    resited.parameters.out.site.cositedX = true;
    EXPECT_EQ(planOf(cpu, resited), "NV12 64x48 -> fused repack -> resample 2x1 -> I420 64x48");
}

TEST_F(Plans, OtherFramesTakeTheGeneralSteps)
{
    EXPECT_EQ(planOf(cpu, same("P010_10LE", "NV12")),
              "P010_10LE 64x48 -> resample 1x1 -> NV12 64x48");
    ScaleCase work = ScaleCase::plain("NV12", 64, 48, "BGRx", 40, 40);
    work.settings.framing.fit = Fit::Borders;
    EXPECT_EQ(planOf(cpu, work),
              "NV12 64x48 -> resample 2x2 -> borders -> store-as-rgb -> BGRx 40x40");
    EXPECT_EQ(planOf(cpu, ScaleCase::plain("RGB", 64, 48, "Y444", 40, 30)),
              "RGB 64x48 -> resample 2x2 -> convert -> Y444 40x30");
}

TEST_F(Plans, AutoWidensItsFilterBelowHalfTheSize)
{
    ScaleCase work = ScaleCase::plain("GRAY8", 64, 48, "GRAY8", 32, 12);
    work.parameters.method = chain::ScaleMethod::Auto;
    EXPECT_EQ(planOf(cpu, work), "GRAY8 64x48 -> resample 2x8 -> GRAY8 32x12");
}

TEST_F(Plans, RawFramesGoStraightToTheOutputWhereTheyCan)
{
    debayer::Parameters parameters{debayer::findRawFormat(""), {}, {}, typeOf("NV12")};
    EXPECT_EQ(planOf(cpu, parameters, 256, 32),
              "bayer straight-to-yuv -> NV12 256x32 -> fused direct -> NV12 256x32");
    EXPECT_EQ(planOf(cpu, parameters, 200, 20, debayer::Gamma::Srgb),
              "bayer in-steps -> NV12 256x32 -> resample 2x2 -> NV12 200x20");
    parameters.out = typeOf("NV21");
    EXPECT_EQ(planOf(cpu, parameters, 256, 32),
              "bayer straight-to-yuv -> NV12 256x32 -> fused repack -> NV21 256x32");
}

TEST_F(Plans, KernelsFollowTheSameTable)
{
    const Variant device = kernelVariants().front();
    ScaleCase work = same("YUY2", "BGRx");
    EXPECT_EQ(planOf(device, work), "YUY2 64x48 -> fused yuv-to-rgb -> BGRx 64x48");
    work.width = 40;
    EXPECT_EQ(planOf(device, work), "YUY2 64x48 -> resample 2x1 -> BGRx 40x48");
    const std::string raw =
        planOf(device, {debayer::findRawFormat(""), {}, {}, typeOf("NV12")}, 256, 32);
    EXPECT_EQ(raw.substr(raw.find(" -> ")), " -> NV12 256x32 -> fused direct -> NV12 256x32");
}

} // namespace
} // namespace clvideo::test
