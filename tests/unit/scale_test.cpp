// SPDX-License-Identifier: LGPL-2.1-or-later
#include "convert/scaler.h"
#include "cpu/row_bands.h"
#include "reference/samples.h"
#include "unit/scale_case.h"
#include "unit/streaming.h"
#include "unit/warp_case.h"

#include <algorithm>

namespace clvideo::test {
namespace {

using chain::ScaleMethod;
using reference::Samples;

// Returns an empty string if each sample of the component is expected(x, y).
template <typename Expected>
std::string firstDifference(const Samples &samples, int component, const Expected &expected)
{
    for (int y = 0; y < samples.rows(component); y++) {
        for (int x = 0; x < samples.columns(component); x++) {
            if (samples.at(component, x, y) != expected(x, y)) {
                return "component " + std::to_string(component) + " at " +
                       reference::positionText(x, y) + " is " +
                       std::to_string(samples.at(component, x, y)) + ", not " +
                       std::to_string(expected(x, y));
            }
        }
    }
    return "";
}

// Repeats the first word of each plane all over it.
void flatten(const HostImage &image, const PixelFormat &format)
{
    for (int plane = 0; plane < image.planeCount; plane++) {
        int period = 8;
        for (const Component &component : format.components) {
            if (component.wordBytes != 0 && component.plane == plane)
                period = std::min(period, component.wordBytes);
        }
        for (int y = 0; y < image.planes[plane].rows; y++) {
            for (int x = 0; x < image.planes[plane].rowBytes; x++)
                image.row(plane, y)[x] = image.row(plane, 0)[x % period];
        }
    }
}

class Scale : public testing::Test {
protected:
    std::shared_ptr<TestFrame> output(const ScaleCase &work, const std::shared_ptr<TestFrame> &in)
    {
        return scaledOutput(variants, work, in, random);
    }
    void check(const ScaleCase &work) { checkedOutput(variants, work, work.noise(random), random); }

    chain::Request anyPair()
    {
        return randomParameters(*random.pick(inputs), *random.pick(outputs), random);
    }
    // Returns a case that neither scales nor turns.
    ScaleCase upright(chain::Request parameters)
    {
        parameters.transposed = parameters.deinterlaces = false;
        ScaleCase work = randomCase(parameters, Sizing::Kept, random);
        work.turn({});
        return work;
    }

    Random random;
    const std::vector<Variant> variants = simdVariants();
    const std::vector<const PixelFormat *> inputs = scalerInputs();
    const std::vector<const PixelFormat *> outputs = scalerOutputs();
};

class ScaleFrom : public Scale, public testing::WithParamInterface<size_t> {
protected:
    void SetUp() override
    {
        if (!reference::knowsFormat(format.name))
            GTEST_SKIP() << "This GStreamer lacks the format";
    }

    const PixelFormat &format = *allFormats()[GetParam()];
};

TEST_P(ScaleFrom, UnscaledFramesMatchTheReference)
{
    for (size_t round = 0; round < 3 * outputs.size() && !HasFailure(); round++) {
        check(randomCase(randomParameters(format, *outputs[round / 3], random),
                         round % 3 == 2 ? Sizing::KeptWithBorders : Sizing::Kept, random));
    }
}

TEST_P(ScaleFrom, ScaledFramesMatchTheReference)
{
    for (size_t round = 0; round < 3 * outputs.size() && !HasFailure(); round++) {
        check(randomCase(randomParameters(format, *outputs[round / 3], random), Sizing::Scaled,
                         random));
    }
}

INSTANTIATE_TEST_SUITE_P(Every, ScaleFrom, testing::Range<size_t>(0, allFormats().size()),
                         [](const auto &each) { return allFormats()[each.param]->name; });

TEST_F(Scale, CommonPairsMatchTheReference)
{
    constexpr std::array kCommon = {"NV12", "I420", "YUY2", "BGRx", "RGB"};
    for (int round = 0; round < 1000 && !HasFailure(); round++) {
        check(randomCase(randomParameters(*findFormat(random.pick(kCommon)),
                                          *findFormat(random.pick(kCommon)), random),
                         random));
    }
}

// The ratio decides how a filter with two taps gathers them.
TEST_F(Scale, TwoTapsMatchTheReferenceAtEveryRatio)
{
    for (int width = 8; width < 450 && !HasFailure(); width++) {
        ScaleCase work =
            ScaleCase::plain(random.pick(std::array{"GRAY8", "NV12", "I420"}), width,
                             random.pick(std::array{3, 9, 12}), "Y444", random.between(40, 50), 4);
        work.parameters.method = random.coin() ? ScaleMethod::Bilinear : ScaleMethod::Nearest;
        work.turn({false, random.coin(), random.coin()});
        // Without a guard band, the sanitizer sees any read past a plane.
        work.placement = {false, 0, false};
        check(work);
    }
}

TEST_F(Scale, HalvesAndQuartersMatchTheReference)
{
    std::map<int, int> fused;
    for (int round = 0; round < 400 && !HasFailure(); round++) {
        const int factor = round < 200 ? 2 : 4;
        const char *name =
            random.pick(std::array{"I420", "YV12", "NV12", "NV21", "Y42B", "Y444", "GRAY8", "GBR"});
        const Rect crop{2 * random.between(0, 2), 2 * random.between(0, 2),
                        factor * random.between(1, 150), factor * random.between(1, 4 * factor)};
        ScaleCase work = ScaleCase::plain(name, crop.x + crop.width, crop.y + crop.height, name,
                                          crop.width / factor, crop.height / factor);
        work.settings.framing.crop = crop;
        work.parameters.method = ScaleMethod::Auto;
        work.parameters.in.site = work.parameters.out.site = {random.coin(), round % 8 == 0};
        work.in.interlaced = round % 8 == 1;
        work.placement = {false, 0, round % 8 == 2};
        const auto in = work.noise(random);
        const auto out = checkedOutput(variants, work, in, random);
        convert::Scaler scaler(work.parameters, work.settings);
        fused[factor] += variants.front().run(scaler, in, out).find("fused") != std::string::npos;

        // Rows of border send the same picture through the general steps.
        ScaleCase bordered = work;
        bordered.height += 8;
        bordered.settings.framing.fit = Fit::Letterbox;
        const auto general = output(bordered, in);
        const Samples all(general->map(), name);
        const Samples alone(out->map(), name);
        for (int c = 0; c < alone.components(); c++) {
            EXPECT_EQ(firstDifference(alone, c,
                                      [&](int x, int y) {
                                          return all.at(c, x, y + (4 >> all.format().h_sub[c]));
                                      }),
                      "")
                << work;
        }
    }
    EXPECT_GT(fused[2], 50);
    EXPECT_GT(fused[4], 50);
}

TEST_F(Scale, PatchesOfAlphaMatchTheReference)
{
    constexpr std::array kWithAlpha = {"RGBA", "ABGR", "A420", "ARGB64"};
    for (int round = 0; round < 300 && !HasFailure(); round++) {
        const ScaleCase work =
            randomCase(randomParameters(*findFormat(random.pick(kWithAlpha)),
                                        *findFormat(random.pick(kWithAlpha)), random),
                       Sizing::Scaled, random);
        checkedOutput(variants, work, work.patches(random), random);
    }
}

TEST_F(Scale, OneAlphaForAllGivesTheColoursOfAPictureWithoutAlpha)
{
    for (int round = 0; round < 100 && !HasFailure(); round++) {
        const ScaleCase work =
            randomCase(randomParameters(*findFormat("RGBA"), *findFormat("RGBA"), random),
                       Sizing::Scaled, random);
        ScaleCase without = work;
        without.parameters.in.format = findFormat("RGBx");
        const auto in = work.noise(random);
        const int alpha = random.pick(std::array{0, 7, 255, 255});
        for (int at = 0; at < work.in.width * work.in.height; at++)
            in->map().row(0, at / work.in.width)[4 * (at % work.in.width) + 3] =
                static_cast<uint8_t>(alpha);
        const std::array frames = {output(work, in), output(without, in)};
        const Samples expected(frames[1]->map(), "RGBA");
        for (int c = 0; c < 3; c++) {
            EXPECT_EQ(firstDifference(Samples(frames[0]->map(), "RGBA"), c,
                                      [&](int x, int y) { return expected.at(c, x, y); }),
                      "")
                << work;
        }
    }
}

TEST_F(Scale, TensorsHoldTheNormalisedCodes)
{
    using chain::TensorType;
    for (const char *layout : {"RGBP", "BGRP", "RGB", "BGR", "GRAY8"}) {
        for (int round = 0; round < 40 && reference::knowsFormat(layout) && !HasFailure();
             round++) {
            auto parameters = randomParameters(*random.pick(inputs), *findFormat(layout), random);
            parameters.out.colorimetry.fullRange = true;
            parameters.tensor = static_cast<TensorType>(round % 4);
            check(randomCase(parameters, random));
        }
    }
}

// The fused loop's windows depend on the reduction, and on the distance between a format's samples.
TEST_F(Scale, TheLoopForTensorsTakesEveryFormatAndReduction)
{
    for (const PixelFormat *from : inputs) {
        for (int round = 0; round < 12 && from->hasChroma() && from->depth == 8 && !HasFailure();
             round++) {
            const char *layout = round % 3 != 0 && reference::knowsFormat("BGRP") ? "BGRP" : "RGB";
            auto parameters = randomParameters(*from, *findFormat(layout), random);
            parameters.out.colorimetry.fullRange = true;
            parameters.tensor = chain::TensorType::Float32;
            parameters.method = chain::ScaleMethod::Bilinear;
            parameters.transposed = false;
            ScaleCase work = randomCase(parameters, Sizing::Scaled, random);
            work.width = random.between(32, 70);
            work.height = random.between(1, 9);
            placeSource(work, static_cast<int>(work.width * std::exp2(random.real(-2, 4))),
                        random.between(1, 12), random);
            check(work);
        }
    }
}

// A picture between borders takes the general steps.
TEST_F(Scale, TheLoopsFromYuvToRgbGiveTheGeneralStepsBytes)
{
    constexpr int kBorder = 2;
    for (const PixelFormat *from : inputs) {
        for (size_t round = 0; round < 4 * rgbFormats().size() && !from->isRgb() && !HasFailure();
             round++) {
            const ScaleCase work = randomCase(
                randomParameters(*from, rgbFormats()[round / 4], random), Sizing::Kept, random);
            ScaleCase bordered = work;
            bordered.height += 2 * kBorder;
            bordered.settings.framing.fit = Fit::Letterbox;

            const auto in = work.noise(random);
            const auto fused = output(work, in);
            const auto general = output(bordered, in);
            HostImage inner = fused->map();
            inner.data[0] = general->map().row(0, kBorder);
            inner.planes[0].stride = general->map().planes[0].stride;
            EXPECT_EQ(reference::mismatch(fused->map(), inner), "") << work;
        }
    }
}

TEST_F(Scale, ACropEqualsConvertingAndThenCropping)
{
    for (int round = 0; round < 400 && !HasFailure(); round++) {
        ScaleCase whole = upright(anyPair());
        whole.settings.framing.crop.reset();
        whole.in.picture = {0, 0, whole.in.width, whole.in.height};
        whole.width = whole.in.width;
        whole.height = whole.in.height;
        // Only whole chroma samples can be cut from the output, and in each field.
        const PixelFormat &to = *whole.parameters.out.format;
        const int stepX = 1 << to.chromaShiftX;
        const int stepY = (whole.in.interlaced && to.chromaShiftY ? 2 : 1) << to.chromaShiftY;
        Rect crop{random.between(0, whole.width - 1) / stepX * stepX,
                  random.between(0, whole.height - 1) / stepY * stepY};
        ScaleCase part = whole;
        part.width = crop.width = random.between(1, whole.width - crop.x);
        part.height = crop.height = random.between(1, whole.height - crop.y);
        part.settings.framing.crop = crop;

        const auto in = whole.noise(random);
        const std::array frames = {output(whole, in), output(part, in)};
        const Samples all(frames[0]->map(), to.name);
        const Samples cut(frames[1]->map(), to.name);
        for (int c = 0; c < cut.components(); c++) {
            const auto expected = [&](int x, int y) {
                return all.at(c, x + (crop.x >> all.format().w_sub[c]),
                              y + (crop.y >> all.format().h_sub[c]));
            };
            EXPECT_EQ(firstDifference(cut, c, expected), "") << part;
        }
    }
}

TEST_F(Scale, RepackingChangesNoSample)
{
    for (const PixelFormat *from : inputs) {
        for (const PixelFormat *to : outputs) {
            if (from->isRgb() != to->isRgb() || from->depth != to->depth || HasFailure())
                continue;
            auto parameters = randomParameters(*from, *to, random);
            parameters.out = {to, parameters.in.colorimetry, parameters.in.site};
            ScaleCase work = upright(parameters);
            work.settings.framing.crop.reset();
            work.in.picture = {0, 0, work.in.width, work.in.height};
            work.width = work.in.width;
            work.height = work.in.height;

            const auto in = work.noise(random);
            const auto out = output(work, in);
            const Samples before(in->map(), from->name);
            const Samples after(out->map(), to->name);
            const bool sameChroma =
                from->chromaShiftX == to->chromaShiftX && from->chromaShiftY == to->chromaShiftY;
            for (int c = 0; c < std::min(before.components(), after.components()); c++) {
                if (!sameChroma && (c == 1 || c == 2))
                    continue;
                EXPECT_EQ(
                    firstDifference(after, c, [&](int x, int y) { return before.at(c, x, y); }), "")
                    << work;
            }
        }
    }
}

TEST_F(Scale, StreamingStoresChangeNoByteOfARepackedFrame)
{
    const ScaleCase work = ScaleCase::plain("UYVY", 1920, 768, "NV12", 1920, 768);
    const auto in = std::make_shared<TestFrame>(
        tightGeometry(*work.parameters.in.format, 1920, 768), TestFrame::Placement{}, random);
    for (const Variant &variant : simdVariants()) {
        convert::Scaler scaler(work.parameters, work.settings);
        expectStreamingChangesNoByte(variant, scaler, in, work.out(), random);
        EXPECT_NE(scaler.plan().find("repack"), std::string::npos) << scaler.plan();
    }
}

TEST_F(Scale, AFlatColourStaysFlat)
{
    for (int round = 0; round < 600 && !HasFailure(); round++) {
        chain::Request parameters = anyPair();
        const PixelFormat &from = *parameters.in.format;
        if (from.packing != Packing::Words)
            continue;
        const bool unchanged = random.between(0, 2) == 0;
        if (unchanged)
            parameters.out = parameters.in;
        ScaleCase work = randomCase(parameters, Sizing::Scaled, random);
        work.settings.framing.fit = Fit::Stretch;

        const auto in = work.noise(random);
        flatten(in->map(), from);
        const auto out = output(work, in);
        const Samples before(in->map(), from.name);
        const Samples after(out->map(), parameters.out.format->name);
        for (int c = 0; c < after.components(); c++) {
            const int colour = (unchanged ? before : after).at(c, 0, 0);
            EXPECT_EQ(firstDifference(after, c, [&](int, int) { return colour; }), "") << work;
        }
    }
}

TEST_F(Scale, NewSettingsLeaveNoTraceOfTheOldOnes)
{
    for (int pair = 0; pair < 60 && !HasFailure(); pair++) {
        const chain::Request parameters = anyPair();
        convert::Scaler scaler(parameters);
        ScaleCase work = randomCase(parameters, random);
        // Each round changes one thing, so that a table that is kept for too long shows.
        for (int round = 0; round < 12; round++) {
            Framing &framing = work.settings.framing;
            if (round % 6 == 1)
                work.settings.background = ~work.settings.background;
            else if (round % 6 == 2)
                framing.orientation.flipX = !framing.orientation.flipX;
            else if (round % 6 == 3)
                work.in.interlaced = !work.in.interlaced;
            else if (round % 6 != 0)
                framing.crop = Rect{round % 2, round % 2, work.in.picture.width - 1,
                                    work.in.picture.height - 1};
            else
                work = randomCase(parameters, random);

            const auto in = work.noise(random);
            scaler.setSettings(work.settings);
            const auto out = agreedOutput({variants.front()}, scaler, in, work.out(), random);
            EXPECT_EQ(reference::mismatch(out->map(), output(work, in)->map()), "")
                << "in round " << round << work;
        }
    }
}

TEST_F(Scale, AnyThreadCountGivesTheSameBytes)
{
    std::vector<Variant> threads;
    for (const unsigned count : {1, 2, 3, 7}) {
        threads.push_back({std::to_string(count) + " threads",
                           [count](Operation &operation, FrameList in, const auto &out) {
                               cpu::RowBands bands;
                               bands.setThreadLimit(count);
                               operation.runOnCpu(in[0]->map(), out->map(), bands);
                               return std::string();
                           }});
    }
    for (int round = 0; round < 24 && !HasFailure(); round++) {
        ScaleCase work{
            anyPair(), chain::Settings(), {}, random.between(900, 1300), random.between(600, 800)};
        work.turn({work.parameters.transposed, random.coin(), random.coin()});
        work.settings.framing.fit = Fit::Borders;
        std::array size = {work.width, work.height};
        if (round % 3 != 0)
            size = {random.between(500, 1600), random.between(500, 1100)};
        work.in = tightGeometry(*work.parameters.in.format, size[work.parameters.transposed],
                                size[!work.parameters.transposed]);
        work.in.interlaced = random.between(0, 2) == 0;
        work.placement.uncached = random.coin();
        // Bands then begin within tiles, also in the fused loop.
        if (round % 4 == 0) {
            if (round % 8 == 0) {
                work.parameters.in = work.parameters.out = {findFormat("NV12")};
                work.in = tightGeometry(*findFormat("NV12"), work.in.width, work.in.height);
                work.settings.framing.fit = Fit::Stretch;
            }
            work.parameters.warps = true;
            work.settings.framing.warp =
                WarpCase::random({work.in.width, work.in.height}, false, random).view();
        }
        scaledOutput(threads, work, work.noise(random), random);
    }
}

TEST_F(Scale, ACropBesideWhiteShowsNoWhite)
{
    const Rect crop{21, 13, 37, 19};
    for (const char *name : {"GRAY8", "RGB", "NV12"}) {
        for (const int width : {9, 150}) {
            ScaleCase work = ScaleCase::plain(name, 80, 48, name, width, width / 2);
            work.parameters.method = ScaleMethod::Lanczos;
            work.settings.framing.crop = crop;
            const auto in = work.noise(random);
            const int pixelBytes = work.in.planes[0].rowBytes / work.in.width;
            for (int y = 0; y < work.in.height; y++) {
                uint8_t *row = in->map().row(0, y);
                std::fill_n(row, work.in.planes[0].rowBytes, 255);
                if (y >= crop.y && y < crop.y + crop.height)
                    std::fill_n(row + pixelBytes * crop.x, pixelBytes * crop.width, 40);
            }
            const auto out = output(work, in);
            EXPECT_EQ(firstDifference(Samples(out->map(), name), 0, [](int, int) { return 40; }),
                      "")
                << work;
        }
    }
}

TEST_F(Scale, OnePixelScalesToTheWidestFrameAndBack)
{
    for (const char *name : {"NV12", "RGBA"}) {
        for (int method = 0; method < kScaleMethods; method++) {
            ScaleCase there = ScaleCase::plain(name, 1, 1, name, kMaxDimension, 2);
            ScaleCase back = ScaleCase::plain(name, kMaxDimension, 2, name, 1, 1);
            there.parameters.method = back.parameters.method = scaleMethod(method);
            const auto pixel = there.noise(random);
            const auto result = output(back, checkedOutput(variants, there, pixel, random));
            EXPECT_EQ(reference::mismatch(result->map(), pixel->map()), "") << back;
            check(back);
        }
    }
}

// A flip leaves such a crop's luma alone, but its chroma then comes from the other neighbour.
TEST_F(Scale, ACropOfOneColumnIsRightWhenFlipped)
{
    ScaleCase work = ScaleCase::plain("BGRx", 9, 8, "NV12", 1, 8);
    work.settings.framing.crop = Rect{4, 0, 1, 8};
    work.turn({false, true, false});
    check(work);
}

TEST_F(Scale, ACropThatMissesGivesOnlyBackground)
{
    for (int round = 0; round < 300 && !HasFailure(); round++) {
        ScaleCase work = randomCase(anyPair(), random);
        work.settings.framing.crop =
            random.coin() ? Rect{work.in.picture.width, 0, 8, 8} : Rect{0, 0, 0, 8};
        ASSERT_TRUE(work.transform().destination.empty());
        check(work);
    }
}

TEST_F(Scale, WhiteAndBlackAreExactAtSixteenBits)
{
    for (const PixelFormat *format : inputs) {
        if (format->hasChroma())
            continue;
        for (const int byte : {0, 255}) {
            const ScaleCase work = ScaleCase::plain(format->name, 70, 2, "ARGB64", 70, 2);
            const auto in = work.noise(random);
            for (int plane = 0; plane < work.in.planeCount; plane++)
                std::fill_n(in->map().row(plane, 0), work.in.planes[plane].span(), byte);
            const auto out = output(work, in);
            for (int c = 0; c < 3; c++) {
                EXPECT_EQ(firstDifference(Samples(out->map(), "ARGB64"), c,
                                          [&](int, int) { return 257 * byte; }),
                          "")
                    << work;
            }
        }
    }
}

TEST_F(Scale, AnOddFrameIsRightInEveryOrientation)
{
    for (const char *to : {"NV12", "BGRx"}) {
        for (int bits = 0; bits < 8; bits++) {
            const bool transposed = bits & 4;
            ScaleCase work = ScaleCase::plain("NV12", 321, 241, to, transposed ? 241 : 321,
                                              transposed ? 321 : 241);
            work.turn({transposed, (bits & 2) != 0, (bits & 1) != 0});
            check(work);
        }
    }
}

} // namespace
} // namespace clvideo::test
