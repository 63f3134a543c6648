// SPDX-License-Identifier: LGPL-2.1-or-later
// These tests build scenes layer by layer. Each new layer must change the frame as the reference
// says, whatever it hides and whatever lies beyond the frame.
#include "blend/samples.h"
#include "compose/compositor.h"
#include "convert/place.h"
#include "device-sim/driver.h"
#include "reference/blend.h"
#include "reference/samples.h"
#include "schedule/scratch_frame.h"
#include "unit/scale_case.h"

namespace clvideo::test {
namespace {

using blend::Operator;
using compose::Background;
using FramePointer = std::shared_ptr<TestFrame>;

class Stack {
public:
    Stack(const VideoType &out, Size size, Background background, Random &random)
        : out_(out), size_(size), random_(random), scene_{background, {}}
    {
    }

    void push(const ScaleCase &work, const FramePointer &in, int x, int y, double opacity = 1,
              Operator op = Operator::Over)
    {
        const chain::Request &request = work.parameters;
        compose::Layer layer{
            {request.in, request.method, request.transposed}, work.settings, opacity, op};
        layer.settings.framing.destination = {x, y, work.width, work.height};
        scene_.layers.push_back(layer);
        inputs_.push_back(in);
        if (std::find(kinds_.begin(), kinds_.end(), layer.kind) == kinds_.end())
            kinds_.push_back(layer.kind);
    }

    FramePointer compose(const std::vector<Variant> &variants) const
    {
        FramePointer first;
        for (const Variant &variant : variants) {
            SCOPED_TRACE(variant.name);
            compose::Compositor compositor({out_, kinds_});
            compositor.setScene(scene_, size_);
            std::vector<std::shared_ptr<Frame>> inputs;
            for (const compose::Step &step : compositor.arrangement().steps) {
                inputs.push_back(inputs_[step.index]);
                inputs.back()->unmap();
            }
            Geometry geometry = tightGeometry(*out_.format, size_.width, size_.height);
            varyStrides(geometry, random_.coin(), random_);
            const auto out =
                std::make_shared<TestFrame>(geometry, TestFrame::Placement{true, 64}, random_);
            variant.runAll(compositor, inputs, out);
            EXPECT_TRUE(out->onlyRowsChanged());
            first = first ? first : out;
            EXPECT_EQ(reference::mismatch(out->map(), first->map()), "");
        }
        return first;
    }

    // Returns where `after` is not the top layer over `before`.
    std::string mismatch(TestFrame &before, TestFrame &after) const
    {
        const compose::Layer &layer = scene_.layers.back();
        const Rect place = layer.settings.framing.destination.value();
        chain::Request request = compose::Recipe(out_, {}).requestFor(layer.kind);
        const bool opaque = !request.blends && layer.opacity == 1;
        if (opaque)
            request.out = out_;
        const PixelFormat &format = *request.out.format;
        const FramePointer alone = scaled(request, place);

        const reference::Samples under(before.map(), out_.format->name);
        const reference::Samples result(after.map(), out_.format->name);
        const double highest = (1 << chain::sampleDepth(format)) - 1;
        const blend::Samples alphas(format, alone->map(), PixelFormat::kAlpha);
        const auto alphaOver = [&](int x, int y) {
            return format.hasAlpha() ? alphas.at(x, y) / highest : 1;
        };
        const auto alphaUnder = [&](int x, int y) {
            return out_.format->hasAlpha() ? under.at(PixelFormat::kAlpha, x, y) / highest : 1;
        };
        for (int component = 0; component < result.components(); component++) {
            const blend::Samples over(format, alone->map(), component);
            const int shift = over.bits - static_cast<int>(result.format().depth[component]);
            for (int y = 0; y < result.rows(component); y++) {
                for (int x = 0; x < result.columns(component); x++) {
                    const int u = x - (place.x >> over.shiftX);
                    const int v = y - (place.y >> over.shiftY);
                    double expected = under.at(component, x, y);
                    const bool inside = u >= 0 && v >= 0 && u << over.shiftX < place.width &&
                                        v << over.shiftY < place.height && layer.opacity > 0;
                    if (inside) {
                        const reference::Blended blended(
                            layer.op,
                            layer.opacity * reference::meanAlpha(
                                                alphaOver, u, v, over.shiftX, over.shiftY,
                                                std::min(place.width, size_.width - place.x),
                                                std::min(place.height, size_.height - place.y)),
                            reference::meanAlpha(alphaUnder, x, y, over.shiftX, over.shiftY,
                                                 size_.width, size_.height));
                        expected = component == PixelFormat::kAlpha
                                       ? blended.alpha * highest
                                       : blended.color(over.at(u, v) >> shift, expected);
                    }
                    if (std::abs(result.at(component, x, y) - expected) >
                        (inside && !opaque ? 1 : 0))
                        return "component " + std::to_string(component) + " is " +
                               std::to_string(result.at(component, x, y)) + ", not " +
                               std::to_string(expected) + ", " + reference::positionText(x, y);
                }
            }
        }
        return result.paddingMismatch();
    }

private:
    // Returns the top layer as a scaler makes it.
    FramePointer scaled(const chain::Request &request, const Rect &place) const
    {
        chain::Settings settings = scene_.layers.back().settings;
        settings.framing.destination.reset();
        settings.framing.fit = Fit::Stretch;
        convert::Scaler scaler(request, settings);
        auto out = std::make_shared<TestFrame>(
            tightGeometry(*request.out.format, place.width, place.height), TestFrame::Placement{},
            random_);
        simdVariants().back().run(scaler, inputs_.back(), out);
        return out;
    }

    const VideoType out_;
    const Size size_;
    Random &random_;
    compose::Scene scene_;
    std::vector<compose::InputKind> kinds_;
    std::vector<FramePointer> inputs_;
};

// The layers take the requests in turn. Only the last scene runs on `variants`.
void checkStack(const std::vector<Variant> &variants, const std::vector<chain::Request> &requests,
                Random &random)
{
    const VideoType &out = requests[0].out;
    const PixelFormat &format = *out.format;
    const Size size{random.between(1, 150), random.between(1, 24)};
    Stack stack(out, size, static_cast<Background>(random.between(0, 3)), random);
    FramePointer before = stack.compose({simdVariants().front()});
    constexpr size_t kLayers = 5;
    for (size_t index = 0; index < kLayers && !testing::Test::HasFailure(); index++) {
        chain::Request request = requests[index % requests.size()];
        request.out = out;
        request.scales = request.deinterlaces = true;
        ScaleCase work = randomCase(request, random.coin() ? Sizing::Scaled : Sizing::Kept, random);
        // A picture in pixel pairs fills its last pair.
        work.width +=
            format.packsPixelPairs() && format.packing == Packing::Words ? work.width % 2 : 0;
        const int x = random.between(-work.width / 2, size.width - 1) & -(1 << format.chromaShiftX);
        const int y =
            random.between(-work.height / 2, size.height - 1) & -(1 << format.chromaShiftY);
        const double opacity =
            random.coin() ? 1 : random.pick(std::array{0.0, 0.004, 0.3, 0.5, 0.97});
        const auto op = static_cast<Operator>(random.between(0, 2));
        SCOPED_TRACE(testing::Message() << work << " at " << x << "," << y << " of " << size.width
                                        << "x" << size.height << ", opacity " << opacity
                                        << ", operator " << static_cast<int>(op));
        const bool patches = request.in.format->hasAlpha() && random.coin();
        stack.push(work, patches ? work.patches(random) : work.noise(random), x, y, opacity, op);
        const FramePointer after =
            stack.compose(index + 1 < kLayers ? std::vector{simdVariants().front()} : variants);
        EXPECT_EQ(stack.mismatch(*before, *after), "");
        before = after;
    }
}

const PixelFormat &someWithAlpha(Random &random)
{
    return *findFormat(random.pick(std::array{"BGRA", "RGBA", "ARGB", "A420", "ARGB64"}));
}

TEST(Compose, SimdTargetsFollowTheReference)
{
    Random random;
    const std::vector<const PixelFormat *> inputs = scalerInputs();
    for (const PixelFormat *out : scalerOutputs()) {
        for (int round = 0; round < 6 && !HasFailure(); round++)
            checkStack(simdVariants(),
                       {randomParameters(round == 0 ? *out : *random.pick(inputs), *out, random),
                        randomParameters(someWithAlpha(random), *out, random)},
                       random);
    }
}

class ComposeKernels : public testing::TestWithParam<const char *> {};

TEST_P(ComposeKernels, GiveTheBytesOfTheCpu)
{
    Random random;
    const PixelFormat &out = *findFormat(GetParam());
    std::vector requests = {ScaleCase::plain("NV12", 1, 1, out.name, 1, 1).parameters,
                            ScaleCase::plain("BGRA", 1, 1, out.name, 1, 1).parameters};
    const std::vector<Variant> variants = allVariantsInTurn();
    for (int round = 0; round < 8 && !HasFailure(); round++)
        checkStack(variants, requests, random);
}

INSTANTIATE_TEST_SUITE_P(To, ComposeKernels, testing::Values("NV12", "BGRA", "A420", "v210"),
                         [](const auto &each) { return std::string(each.param); });

class HalvingKernels : public testing::TestWithParam<const char *> {};

// Some pictures are out of line, or lie over others. There are more than one launch takes.
TEST_P(HalvingKernels, GiveTheBytesOfTheCpu)
{
    Random random;
    compose::InputKind kind{ScaleCase::plain(GetParam(), 1, 1, GetParam(), 1, 1).parameters.in};
    kind.type.site = {true, false};
    // As in a pool's buffer, all planes share one memory.
    const auto frameOf = [&](int width, int height, unsigned seed) {
        auto frame =
            std::make_shared<ScratchFrame>(tightGeometry(*kind.type.format, width, height),
                                           Access::Read, true, std::make_shared<ElementRun>());
        frame->paint(7, seed);
        frame->unmap();
        return frame;
    };
    compose::Scene scene;
    for (int cell = 0; cell < 26; cell++) {
        const bool strays = cell >= 20;
        compose::Layer &layer = scene.layers.emplace_back();
        layer.kind = kind;
        layer.opacity = strays && random.coin() ? 0.5 : 1;
        layer.settings.framing.destination = {strays ? 4 * random.between(-6, 60) : cell % 5 * 48,
                                              strays ? 4 * random.between(8, 13) : cell / 5 * 12,
                                              48, 8};
    }
    compose::Compositor compositor({kind.type, {kind}});
    compositor.setScene(scene, {256, 56});

    const unsigned seed = random.between(1, 1000);
    std::shared_ptr<ScratchFrame> first;
    for (const Variant &variant : allVariants()) {
        std::vector<std::shared_ptr<Frame>> inputs;
        for (size_t step = 0; step < compositor.arrangement().steps.size(); step++)
            inputs.push_back(step % 7 == 3 ? inputs.back() : frameOf(96, 16, seed + step));
        const auto out = frameOf(256, 56, random.between(1, 1000));
        const int before = driver().launchesOf("halve");
        variant.runAll(compositor, inputs, out);
        EXPECT_EQ(driver().launchesOf("halve") > before + 1, variant.name == "large-gpu kernel")
            << variant.name;
        first = first ? first : out;
        EXPECT_EQ(reference::mismatch(out->map(), first->map()), "") << variant.name;
    }
}

INSTANTIATE_TEST_SUITE_P(Of, HalvingKernels, testing::Values("NV12", "I420", "NV24", "GRAY8"),
                         [](const auto &each) { return std::string(each.param); });

// Rows of border send the same picture through the general steps.
TEST(Compose, LayersInTheirFastPathHaveTheBytesOfTheGeneralSteps)
{
    Random random;
    for (int round = 0; round < 100 && !HasFailure(); round++) {
        const Rect crop{random.between(0, 3), 2 * random.between(0, 1), random.between(1, 700),
                        2 * random.between(1, 3)};
        ScaleCase work = ScaleCase::plain(
            random.pick(std::array{"BGRA", "ARGB", "RGBA"}),
            crop.x + crop.width + random.between(0, 1), crop.y + crop.height,
            random.pick(std::array{"NV12", "NV21", "YV12"}), crop.width, crop.height);
        work.parameters.out.site.cositedX = random.coin();
        const chain::Request request =
            compose::Recipe(work.parameters.out, {}).requestFor({work.parameters.in});
        const PixelFormat &format = *request.out.format;
        const FramePointer in = random.coin() ? work.patches(random) : work.noise(random);
        const auto make = [&](const Variant &variant, int border) {
            chain::Settings settings;
            settings.framing.crop = crop;
            settings.framing.destination = {0, 0, crop.width, crop.height};
            convert::Scaler scaler(request, settings);
            auto out =
                std::make_shared<TestFrame>(tightGeometry(format, crop.width, crop.height + border),
                                            TestFrame::Placement{}, random);
            EXPECT_EQ(variant.run(scaler, in, out).find("fused") != std::string::npos, border == 0)
                << work;
            return out;
        };
        const FramePointer general = make(simdVariants().front(), 2);
        for (const Variant &variant : simdVariants())
            EXPECT_EQ(reference::mismatch(make(variant, 0)->map(),
                                          convert::partOf({0, 0, crop.width, crop.height}, request,
                                                          general->map(), &HostImage::data)),
                      "")
                << variant.name << " " << work;
    }
}

// Colours under an alpha of 0 are often black or rubbish, and subsampled chroma must not show them.
TEST(Compose, TransparentPixelsLeaveNoTrace)
{
    Random random;
    for (const char *format : {"NV12", "I420", "YUY2", "P010_10LE", "Y41B"}) {
        for (const int width : {132, 100}) {
            ScaleCase work = ScaleCase::plain("BGRA", 132, 10, format, width, 10);
            work.parameters.method = chain::ScaleMethod::Auto;
            work.parameters.out.site.cositedX = random.coin();
            const FramePointer in = work.noise(random);
            const auto composeWith = [&](uint8_t hidden) {
                for (int pixel = 0; pixel < 132 * 10; pixel += 3) {
                    uint8_t *bytes = in->map().row(0, pixel / 132) + ptrdiff_t{4} * (pixel % 132);
                    std::fill_n(bytes, 3, 0);
                    bytes[1] = hidden;
                    bytes[3] = 0;
                }
                Stack stack(work.parameters.out, {width, 10}, Background::White, random);
                stack.push(work, in, 0, 0);
                return stack.compose(simdVariants());
            };
            EXPECT_EQ(reference::mismatch(composeWith(0)->map(), composeWith(255)->map()), "")
                << format;
        }
    }
}

TEST(Compose, WhatIsCoveredIsNeitherReadNorWritten)
{
    const auto layerAt = [](const char *format, Rect place, double opacity = 1) {
        compose::Layer layer{{{findFormat(format)}}, {}, opacity};
        layer.settings.framing.destination = place;
        return layer;
    };
    const auto areaOf = [](const std::vector<Rect> &parts) {
        int area = 0;
        for (const Rect &part : parts)
            area += part.width * part.height;
        return area;
    };
    // The first layer lies under two others together, and the last two hide nothing.
    const compose::Arrangement arrangement(
        {Background::Black,
         {layerAt("NV12", {20, 20, 40, 20}), layerAt("NV12", {0, 0, 50, 60}),
          layerAt("NV12", {40, 10, 100, 40}), layerAt("BGRA", {0, 0, 100, 60}),
          layerAt("NV12", {0, 0, 100, 60}, 0.5), layerAt("NV12", {100, 0, 8, 8})}},
        *findFormat("NV12"), {100, 60});
    std::vector<std::pair<size_t, int>> shown;
    for (const compose::Step &step : arrangement.steps)
        shown.emplace_back(step.index, areaOf(step.parts));
    EXPECT_EQ(shown, (std::vector<std::pair<size_t, int>>{
                         {1, 3000 - 400}, {2, 2400}, {3, 6000}, {4, 6000}}));
    EXPECT_EQ(areaOf(arrangement.backgroundParts), 6000 - 2600 - 2400);
}

} // namespace
} // namespace clvideo::test
