// SPDX-License-Identifier: LGPL-2.1-or-later
// These tests give a Scaler several pictures, from several inputs.
#include "reference/samples.h"
#include "unit/scale_case.h"

namespace clvideo::test {
namespace {

// Each place of a 2x2 wall must have the bytes of its picture alone.
void checkWall(const std::vector<Variant> &variants, const chain::Request &request, Random &random)
{
    const PixelFormat &format = *request.out.format;
    const int width = 4 * random.between(1, 20);
    const int height = 2 * random.between(1, 8);
    std::vector<std::shared_ptr<Frame>> inputs;
    std::vector<convert::Picture> pictures;
    std::vector<std::shared_ptr<TestFrame>> alone;
    ScaleCase work;
    std::shared_ptr<TestFrame> in;
    for (int index = 0; index < 3; index++) {
        // The last two pictures come from the same input.
        if (index < 2) {
            work = randomCase(request, Sizing::Scaled, random);
            in = work.noise(random);
            inputs.push_back(in);
        }
        work.width = width;
        work.height = height;
        work.settings.framing.orientation.flipX = index % 2 != 0;
        pictures.push_back({work.settings, inputs.size() - 1,
                            Rect{index % 2 * width, index / 2 * height, width, height}});
        alone.push_back(checkedOutput({variants.front()}, work, in, random));
    }

    for (const Variant &variant : variants) {
        SCOPED_TRACE(variant.name);
        convert::Scaler scaler(request);
        scaler.setPictures(pictures);
        const auto out =
            std::make_shared<TestFrame>(convert::outputGeometry(request, 2 * width, 2 * height),
                                        TestFrame::Placement{true, 64}, random);
        for (const auto &input : inputs)
            input->unmap();
        variant.runAll(scaler, inputs, out);
        EXPECT_TRUE(out->onlyRowsChanged());
        for (int index = 0; index < 3; index++) {
            HostImage part = alone[index]->map();
            for (int plane = 0; plane < format.planeCount; plane++) {
                PlaneShape &shape = part.planes[plane];
                part.data[plane] =
                    out->map().row(plane, index / 2 * shape.rows) + index % 2 * shape.rowBytes;
                shape.stride = out->map().planes[plane].stride;
            }
            EXPECT_EQ(reference::mismatch(part, alone[index]->map()), "") << index;
        }
    }
}

TEST(Pictures, SimdTargetsPutEachInItsPlace)
{
    Random random;
    const std::vector<const PixelFormat *> inputs = scalerInputs();
    for (const PixelFormat *out : scalerOutputs()) {
        if (out->packing == Packing::Words && !testing::Test::HasFailure())
            checkWall(simdVariants(), randomParameters(*random.pick(inputs), *out, random), random);
    }
}

TEST(Pictures, APlaceThatIsNoPartOfTheOutputIsRefused)
{
    Random random;
    const ScaleCase work = ScaleCase::plain("NV12", 8, 8, "NV12", 16, 16);
    const auto out =
        std::make_shared<TestFrame>(work.out(), TestFrame::Placement{true, 64}, random);
    for (const Rect &place : {Rect{10, 0, 8, 8}, {0, -2, 8, 8}, {1, 0, 8, 8}, {0, 3, 8, 8}}) {
        convert::Scaler scaler(work.parameters);
        scaler.setPictures({{{}, 0, place}});
        cpu::RowBands bands;
        EXPECT_THROW(scaler.runOnCpu(work.noise(random)->map(), out->map(), bands),
                     std::invalid_argument);
    }
}

TEST(Pictures, KernelsPutEachInItsPlace)
{
    Random random;
    chain::Request request = ScaleCase::plain("NV12", 1, 1, "RGB", 1, 1).parameters;
    request.method = chain::ScaleMethod::Auto;
    request.tensor = chain::TensorType::Float32;
    for (int round = 0; round < 4 && !testing::Test::HasFailure(); round++)
        checkWall(allVariantsInTurn(), request, random);
}

} // namespace
} // namespace clvideo::test
