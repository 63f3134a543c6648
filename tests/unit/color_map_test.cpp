// SPDX-License-Identifier: LGPL-2.1-or-later
#include "reference/light.h"
#include "reference/samples.h"
#include "unit/scale_case.h"

#include <cstring>

namespace clvideo::test {
namespace {

// Cinema's P3 has another white.
constexpr ColorSpace kCinema{Transfer::Sdr,
                             {{0.68, 0.265, 0.15, 0.314}, {0.32, 0.69, 0.06, 0.351}}};
constexpr std::array kSpaces = {ColorSpace{}, kPq,     kHlg,
                                kWideSdr,     kCinema, ColorSpace{Transfer::Pq}};

TEST(ColorMap, RandomFramesMatchTheReference)
{
    Random random;
    const std::vector<Variant> variants = simdVariants();
    const std::vector<const PixelFormat *> inputs = scalerInputs();
    const std::vector<const PixelFormat *> outputs = scalerOutputs();
    for (int round = 0; round < 100 && !HasFailure(); round++) {
        chain::Request parameters =
            randomParameters(*random.pick(inputs), *random.pick(outputs), random);
        parameters.in.space = random.pick(kSpaces);
        parameters.out.space = random.coin() ? ColorSpace{} : random.pick(kSpaces);
        const ScaleCase work = randomCase(parameters, random);
        checkedOutput(variants, work, work.noise(random), random);
    }
}

// Checks a ramp of every 10-bit code.
void checkGreys(ScaleCase work, Random &random)
{
    const auto in = work.noise(random);
    for (int x = 0; x < work.width; x++) {
        for (int plane = 0; plane < 3; plane++) {
            const auto code = static_cast<uint16_t>(plane == 0 ? x : 512);
            std::memcpy(in->map().row(plane, 0) + 2 * x, &code, sizeof code);
        }
    }
    const auto out = scaledOutput(simdVariants(), work, in, random);
    const auto &[from, to] = std::tie(work.parameters.in, work.parameters.out);
    const reference::Samples samples(out->map(), to.format->name);
    const reference::ColorSteps steps(from.space, to.space, work.settings.peak);
    const int unit = 1 << (to.format->depth - 8);
    for (int x = 0; x < work.width; x++) {
        const double signal = from.colorimetry.fullRange ? x / 1023.0 : (x - 64) / 876.0;
        const double level = steps({signal, signal, signal})[0];
        const int code = samples.at(0, x, 0);
        ASSERT_NEAR(code, to.format->isRgb() ? 255 * level : unit * (16 + 219 * level), 1)
            << "at " << x << work;
        ASSERT_GE(code, samples.at(0, std::max(x - 1, 0), 0)) << "at " << x << work;
        for (const int other : {1, 2})
            ASSERT_EQ(samples.at(other, x, 0), to.format->isRgb() ? code : 128 * unit)
                << "at " << x << work;
    }
}

TEST(ColorMap, GreysAreWithinOneCodeAndNeverStepBackwards)
{
    Random random;
    for (const char *format : {"RGB", "Y444", "Y444_10LE"}) {
        ScaleCase work = ScaleCase::plain("Y444_10LE", 1024, 1, format, 1024, 1);
        for (const ColorSpace &from : kSpaces) {
            for (const ColorSpace &to : kSpaces) {
                work.parameters.in = {
                    work.parameters.in.format, {Matrix::Bt2020, random.coin()}, {}, from};
                work.parameters.out.space = to;
                if (!(from == to))
                    checkGreys(work, random);
            }
        }
        work.parameters.in.space = kPq;
        work.parameters.out.space = {};
        for (const int peak : {1, 203, 204, 400, 4000, 10000, random.between(204, 1000),
                               random.between(1000, 10000)}) {
            work.settings.peak = peak;
            checkGreys(work, random);
        }
    }
}

} // namespace
} // namespace clvideo::test
