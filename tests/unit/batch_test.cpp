// SPDX-License-Identifier: LGPL-2.1-or-later
// These tests fill batches, and cut frames into their parts.
#include "convert/place.h"
#include "convert/regions.h"
#include "device-sim/driver.h"
#include "reference/samples.h"
#include "unit/scale_case.h"

namespace clvideo::test {
namespace {

using chain::ScaleMethod;
using chain::TensorType;

class Batches : public testing::Test {
protected:
    chain::Request requestFor(const PixelFormat &in, const char *layout, TensorType type,
                              ScaleMethod method)
    {
        // GStreamer 1.14 has no planar RGB, which the reference needs.
        const PixelFormat &out = *findFormat(reference::knowsFormat(layout) ? layout : "RGB");
        chain::Request request = randomParameters(in, out, random);
        request.out.colorimetry.fullRange = true;
        request.tensor = type;
        request.method = method;
        request.resampler = chain::ChromaResampler::Nearest;
        request.deinterlaces = true;
        return request;
    }

    // Boxes may be tiny, as large as a slot, partly outside or empty.
    Rect randomBox(const ScaleCase &work)
    {
        const Rect &picture = work.in.picture;
        const int kind = random.between(0, 7);
        const int longest = kind == 0 ? 3 : 600;
        Rect box{random.between(-9, picture.width), random.between(-9, picture.height),
                 random.between(0, longest), random.between(0, longest / 3)};
        if (kind == 1)
            box = {box.x / 4, box.y / 4, work.width, work.height};
        return box;
    }

    // Each slot must have the bytes of its crop alone. Returns the batch's plan.
    std::string check(const std::vector<Variant> &variants, chain::Request request, int slots,
                      Size size)
    {
        ScaleCase work = randomCase(request, Sizing::Scaled, random);
        placeSource(work, random.between(1, 500), random.between(1, 90), random);
        work.width = size.width;
        work.height = size.height;
        Framing &framing = work.settings.framing;
        framing.fit = random.pick(std::array{Fit::Stretch, Fit::Letterbox, Fit::Cover});
        framing.outAspect = {};
        const auto in = work.noise(random);
        std::vector<chain::Settings> pictures;
        std::vector<std::shared_ptr<TestFrame>> alone;
        for (int slot = 0; slot < slots; slot++) {
            framing.crop = randomBox(work);
            pictures.push_back(work.settings);
            // The simplest target has no fused loop. The reference is slow, so it sees only some.
            const auto make =
                slot < 3 && !framing.cropMisses(work.in.picture) ? checkedOutput : scaledOutput;
            alone.push_back(make({simdVariants().back()}, work, in, random));
        }

        SCOPED_TRACE(work);
        request.batches = true;
        convert::Scaler scaler(request);
        scaler.setPictures(pictures);
        const Geometry whole = convert::batchOf(work.out(), slots);
        const auto out = agreedOutput(onCopies(variants), scaler, in, whole, random);
        for (int slot = 0; slot < slots; slot++) {
            EXPECT_EQ(
                reference::mismatch(convert::slotOf(slot, request, out->map(), &HostImage::data),
                                    alone[slot]->map()),
                "")
                << "slot " << slot;
        }
        in->unmap();
        return variants.back().run(
            *scaler.snapshot(), in,
            std::make_shared<TestFrame>(whole, TestFrame::Placement{}, random));
    }

    // Wide kernels take only multiples of four columns.
    Size randomSize()
    {
        return {roundUp(random.between(1, 100), random.coin() ? 4 : 1), random.between(1, 24)};
    }

    Random random;
    static constexpr std::array kLayouts = {"RGBP", "BGRP", "RGB", "BGR", "GRAY8"};
};

TEST_F(Batches, SimdTargetsFillEachSlotAsItsCropWould)
{
    for (const PixelFormat *in : scalerInputs()) {
        for (int round = 0; round < 6 && !HasFailure(); round++) {
            const ScaleMethod method = round < 4
                                           ? ScaleMethod::Bilinear
                                           : scaleMethod(random.between(0, kScaleMethods - 1));
            const auto type = round < 3 ? TensorType::Float32 : TensorType(random.between(0, 3));
            check(simdVariants(), requestFor(*in, random.pick(kLayouts), type, method),
                  random.between(1, 6), randomSize());
        }
    }
}

// Such a batch is worth three threads. They share the rows of two slots, and take whole ones of 40.
TEST_F(Batches, ThreadsShareTheSlots)
{
    for (const char *in : {"NV12", "RGBA"}) {
        const chain::Request request =
            requestFor(*findFormat(in), "RGBP", TensorType::Float32, ScaleMethod::Auto);
        check({simdVariants().front()}, request, 40, {64, 64});
        check({simdVariants().front()}, request, 2, {400, 340});
    }
}

TEST_F(Batches, KernelsFillAllSlotsInOneLaunch)
{
    const chain::Request request =
        requestFor(*findFormat("NV12"), "RGBP", TensorType::Float32, ScaleMethod::Bilinear);
    for (const Variant &variant : kernelVariants()) {
        for (int round = 0; round < 6 && !HasFailure(); round++) {
            driver().resetCounts();
            const std::string plan = check({variant}, request, random.between(1, 9), randomSize());
            // A GC2000 has no room for the kernel. check() makes the batch twice.
            if (variant.name.find("short") != std::string::npos)
                continue;
            EXPECT_NE(plan.find("-> batch ->"), std::string::npos) << plan;
            EXPECT_EQ(driver().launches, 2) << variant.name;
        }
    }
}

TEST_F(Batches, KernelsTakeEveryKindOfInput)
{
    int round = 0;
    for (const char *in : {"I420", "YUY2", "BGRA", "GRAY16_LE", "v210", "P010_10LE"}) {
        chain::Request request =
            requestFor(*findFormat(in), kLayouts.at(round % kLayouts.size()), TensorType(round % 4),
                       round % 3 == 1 ? ScaleMethod::Nearest : ScaleMethod::Bilinear);
        request.transposed = round++ % 2 != 0;
        if (request.in.format->name == std::string("P010_10LE"))
            request.in.space = kPq;
        const std::vector<Variant> variants = kernelVariantsInTurn();
        for (int each = 0; each < 4 && !HasFailure(); each++)
            check(variants, request, random.between(1, 9), randomSize());
    }
}

TEST_F(Batches, KernelsTakeOtherMethodsSlotBySlot)
{
    const chain::Request request =
        requestFor(*findFormat("NV12"), "RGBP", TensorType::Float16, ScaleMethod::Auto);
    const std::vector<Variant> variants = kernelVariantsInTurn();
    for (int round = 0; round < 4 && !HasFailure(); round++)
        check(variants, request, random.between(1, 9), randomSize());
}

// Some GPUs take fewer work-items along an axis than this batch has rows.
TEST_F(Batches, KernelsTakeMoreRowsThanAnAxisHolds)
{
    const chain::Request request =
        requestFor(*findFormat("GRAY8"), "GRAY8", TensorType::Uint8, ScaleMethod::Bilinear);
    check(kernelVariantsInTurn(), request, 17, {1, kMaxDimension});
}

TEST(Regions, MarginsRoundOutwardsAndAreClipped)
{
    using convert::withMargin;
    const Rect bounds{10, 10, 200, 100};
    EXPECT_EQ(withMargin({50, 40, 30, 21}, 0.1, bounds), (Rect{47, 37, 36, 27}));
    EXPECT_EQ(withMargin({0, 100, 30, 20}, 0.25, bounds), (Rect{10, 95, 28, 15}));
    EXPECT_EQ(withMargin({-20, 20, 25, 10}, 0.4, bounds), (Rect{10, 16, 5, 18}));
    EXPECT_EQ(withMargin({INT_MIN, INT_MAX, INT_MAX, INT_MAX}, 16384, bounds), bounds);
    EXPECT_TRUE(withMargin({50, 40, 0, 20}, 1, bounds).empty());
    EXPECT_TRUE(withMargin({210, 40, 9, 20}, 0, bounds).empty());
}

TEST(Regions, TilesAreEqualAndCoverTheArea)
{
    EXPECT_EQ(
        convert::Tiling({3, 1, 0.2}).tilesOf({0, 0, 3840, 2160}),
        (std::vector<Rect>{{0, 0, 1477, 2160}, {1182, 0, 1477, 2160}, {2363, 0, 1477, 2160}}));
    Random random;
    for (int round = 0; round < 2000 && !HasFailure(); round++) {
        const int tenths = random.between(0, 10);
        const convert::Tiling tiling{random.between(1, 9), 1, tenths / 10.0};
        const Rect area{random.between(0, 9), 3, random.between(1, 4000), 7};
        const int width =
            divideUp(10 * area.width, 10 * tiling.columns - (tiling.columns - 1) * tenths);
        int covered = area.x;
        for (const Rect &tile : tiling.tilesOf(area)) {
            EXPECT_EQ(tile, (Rect{std::clamp(tile.x, area.x, covered), 3, width, 7}));
            covered = tile.x + tile.width;
        }
        EXPECT_EQ(covered, area.x + area.width);
    }
}

} // namespace
} // namespace clvideo::test
