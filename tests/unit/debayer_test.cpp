// SPDX-License-Identifier: LGPL-2.1-or-later
#include "debayer/demosaicer.h"
#include "reference/debayer_bounds.h"
#include "support/types.h"
#include "unit/streaming.h"

#include <cmath>

namespace clvideo::test {
namespace {

using namespace debayer;

constexpr std::array kMethods = {Method::Bilinear, Method::Malvar, Method::Directional};
constexpr std::array kOutputs = {"RGB",  "NV12", "BGRx",  "ARGB64", "xRGB",
                                 "I420", "BGR",  "GRAY8", "RGBA",   "ABGR",
                                 "RGBx", "xBGR", "BGRA",  "ARGB",   "GRAY16_LE"};

Parameters parametersFor(size_t input, Method method, const char *output)
{
    return {&rawFormats()[input], Pattern::Rggb, method, typeOf(output)};
}

Settings randomSettings(int depth, Random &random)
{
    Settings settings;
    settings.chosen.gamma = settings.chosen.autoWhiteBalance = true;
    const int top = (1 << depth) - 1;
    if (random.coin()) {
        settings.blackLevel = random.between(0, top / 4);
        settings.whiteLevel = random.coin() ? 0 : random.between(top / 2, top);
        for (double &gain : settings.gains)
            gain = random.between(0, random.between(0, 7) == 0 ? 1600 : 250) / 100.0;
    }
    if (random.between(0, 2) == 0) {
        // Rows that add up to about 1 have loops of their own.
        const int most = random.coin() ? 160 : 700;
        for (size_t entry = 0; entry < 9; entry++)
            settings.matrix[entry] += random.between(-most, most) / 1000.0;
    }
    if (random.between(0, 3) == 0) {
        // Small offsets fit the matrix's loop on words.
        const int most = random.coin() ? 50 : 1000;
        for (double &offset : settings.offsets)
            offset = random.between(-most, most) / 1000.0;
    }
    if (random.between(0, 2) == 0)
        settings.gamma = random.coin() ? Gamma::Srgb : Gamma::Bt709;
    if (random.between(0, 3) == 0)
        settings.saturation = random.between(0, 200) / 100.0;
    if (random.between(0, 3) == 0)
        settings.contrast = random.between(0, 200) / 100.0;
    return settings;
}

// Gives the parameters a tuning with this lens shading, which bilinear interpolation keeps exactly.
void addShading(Parameters &parameters, reference::CameraStages &stages)
{
    stages.shading = [](int channel, double x, double y) {
        x = std::clamp(x, 0.1, 0.9);
        return 1 + 0.1 * channel + std::abs(x - 0.4) * (1 + std::abs(std::max(y, 0.2) - 0.7));
    };
    tuning::Tuning tuning;
    tuning.shading = {{0.1, 0.4, 0.9}, {0.2, 0.5, 0.7, 1}, {{4000, {}}}};
    for (int channel = 0; channel < 4; channel++) {
        for (const double y : tuning.shading.rows) {
            for (const double x : tuning.shading.columns)
                tuning.shading.sets[0].second[channel].push_back(stages.shading(channel, x, y));
        }
    }
    parameters.tuning = std::make_shared<tuning::Tuning>(tuning);
}

class Debayer : public testing::Test {
protected:
    std::shared_ptr<TestFrame> demosaic(const std::vector<Variant> &variants,
                                        const Parameters &parameters, const Settings &settings,
                                        const std::shared_ptr<TestFrame> &in)
    {
        const auto controls = std::make_shared<Controls>();
        controls->edit([&](Settings &target) { target = settings; });
        Demosaicer demosaicer(parameters, controls);
        demosaicer.beginFrame({in}, [](const std::string &text) { ADD_FAILURE() << text; });

        const Rect picture = in->geometry().picture;
        return agreedOutput(variants, demosaicer, in,
                            tightGeometry(*parameters.out.format,
                                          picture.width / parameters.binning,
                                          picture.height / parameters.binning),
                            random);
    }

    std::shared_ptr<TestFrame> rawNoise(const RawFormat &format, int width, int height,
                                        Rect picture)
    {
        const int rowBytes = reference::RawLayout(format.suffix).rowBytes(width);
        Geometry geometry{width, height, picture, false, 1, {{{rowBytes, rowBytes, height}}}};
        varyStrides(geometry, random.coin(), random);
        return std::make_shared<TestFrame>(geometry, TestFrame::Placement{random.coin(), 0},
                                           random);
    }

    void checkRandomFrame(const std::vector<Variant> &variants, Parameters parameters, int widest,
                          const reference::CameraStages &stages = {})
    {
        parameters.pattern = static_cast<Pattern>(random.between(0, 3));
        if (!parameters.out.format->isRgb() && parameters.out.format->depth == 8)
            parameters.out.colorimetry = {static_cast<Matrix>(random.between(0, 4)), random.coin()};
        const Settings settings = randomSettings(parameters.in->depth, random);

        const int least = std::max(2, parameters.binning);
        const int width = random.between(least, random.between(0, 3) == 0 ? 7 : widest);
        const int height = random.between(least, 13);
        Rect picture{0, 0, width, height};
        if (random.between(0, 2) == 0) {
            picture.x = random.between(0, (width - least) / 2);
            picture.y = random.between(0, height - least);
            picture.width = random.between((width + 3) / 2 - picture.x / 2, width) - picture.x;
            picture.width = std::max(picture.width, least);
            picture.height = random.between(least, height - picture.y);
        }
        const auto in = rawNoise(*parameters.in, width, height, picture);

        const std::string format = kPatternNames[static_cast<size_t>(parameters.pattern)] +
                                   std::string(parameters.in->suffix);
        const char *output = parameters.out.format->name;
        SCOPED_TRACE(testing::Message()
                     << format << " to " << output << " by method "
                     << static_cast<int>(parameters.method) << ", " << width << "x" << height
                     << " cropped at " << picture.x << "," << picture.y);
        const auto out = demosaic(variants, parameters, settings, in);

        // Rounded shading gains would change too many of the directional method's choices.
        if (stages.shading && parameters.interpolates() && parameters.method == Method::Directional)
            return;
        const reference::BoundedPicture bounds =
            reference::debayerBounds(in->map(), format, parameters.method, settings, stages,
                                     parameters.out.format->depth == 16);
        const auto expected = [&](int x, int y) {
            const reference::Bounds pixel = bounds(x, y);
            (std::isnan(pixel.low[0] + pixel.low[1] + pixel.low[2]) ? undecided : decided)++;
            return pixel;
        };
        EXPECT_EQ(reference::outOfBounds(out->map(), output, parameters.out.colorimetry, expected),
                  "");
    }

    void TearDown() override { EXPECT_LE(undecided, decided / 10); }

    Random random;
    int decided = 0;
    int undecided = 0;
};

class DebayerFormat : public Debayer, public testing::WithParamInterface<size_t> {};

TEST_P(DebayerFormat, SimdTargetsMatchTheReference)
{
    const std::vector<Variant> variants = simdVariants();
    for (size_t round = 0; round < 4 * kOutputs.size() && !HasFailure(); round++) {
        for (const Method method : kMethods)
            checkRandomFrame(variants,
                             parametersFor(GetParam(), method, kOutputs[round % kOutputs.size()]),
                             200);
    }
}

// Each combination is a program to compile, so each input tests only one method and one output.
TEST_P(DebayerFormat, KernelsMatchTheReference)
{
    const std::vector<Variant> variants = allVariantsInTurn();
    const Parameters parameters = parametersFor(GetParam(), kMethods[GetParam() % kMethods.size()],
                                                kOutputs[GetParam() % kOutputs.size()]);
    for (int round = 0; round < 20 && !HasFailure(); round++)
        checkRandomFrame(variants, parameters, 70);
}

INSTANTIATE_TEST_SUITE_P(Every, DebayerFormat, testing::Range<size_t>(0, rawFormats().size()),
                         [](const auto &each) {
                             return std::string("rggb") + rawFormats()[each.param].suffix;
                         });

struct CameraCase {
    const char *name;
    const char *suffix;
    const char *output;
    reference::CameraStages stages;
    bool shading;
};

class DebayerStages : public Debayer, public testing::WithParamInterface<CameraCase> {
protected:
    void check(const std::vector<Variant> &variants, Parameters parameters, int widest)
    {
        reference::CameraStages stages = GetParam().stages;
        parameters.mono = stages.mono;
        parameters.binning = stages.binning;
        parameters.correctsDefects = stages.correctsDefects;
        if (GetParam().shading)
            addShading(parameters, stages);
        checkRandomFrame(variants, parameters, widest, stages);
    }
};

TEST_P(DebayerStages, SimdTargetsMatchTheReference)
{
    const std::vector<Variant> variants = simdVariants();
    for (size_t round = 0; round < 8 * kOutputs.size() && !HasFailure(); round++) {
        // Half of the rounds have 8-bit input, which has loops of its own.
        const size_t input = random.coin() ? 0 : round % rawFormats().size();
        check(
            variants,
            parametersFor(input, kMethods[random.between(0, 2)], kOutputs[round % kOutputs.size()]),
            300);
    }
}

TEST_P(DebayerStages, KernelsMatchTheReference)
{
    const std::vector<Variant> variants = allVariantsInTurn();
    const Parameters parameters{
        findRawFormat(GetParam().suffix), {}, {}, typeOf(GetParam().output)};
    for (int round = 0; round < 12 && !HasFailure(); round++)
        check(variants, parameters, 40);
}

INSTANTIATE_TEST_SUITE_P(
    Every, DebayerStages,
    testing::Values(CameraCase{"Mono", "12p", "GRAY16_LE", {true, 1, false}, true},
                    CameraCase{"MonoBinned", "12p", "GRAY16_LE", {true, 2, false}, false},
                    CameraCase{"BinnedByTwo", "", "NV12", {false, 2, false}, false},
                    CameraCase{"BinnedByFour", "", "NV12", {false, 4, false}, false},
                    CameraCase{"Corrected", "10m", "BGRx", {false, 1, true}, true},
                    CameraCase{"MonoWithDefects", "10m", "GRAY16_LE", {true, 4, true}, false}),
    [](const auto &each) { return each.param.name; });

TEST_F(Debayer, CorrectionsAgreeAcrossBandsAndCrops)
{
    Parameters parameters = parametersFor(2, Method::Directional, "NV12");
    reference::CameraStages stages;
    parameters.correctsDefects = true;
    addShading(parameters, stages);
    demosaic(allVariantsInTurn(), parameters, {},
             rawNoise(*parameters.in, 600, 301, {24, 13, 552, 270}));
}

TEST_F(Debayer, ATunedGammaCurveIsFollowedOnEveryTarget)
{
    // Segments can follow the first curve. The second needs its table.
    const std::array<double (*)(double), 2> curves = {[](double x) { return 3 * x / (1 + 2 * x); },
                                                      [](double x) { return 4 * x * (1 - x); }};
    for (const auto curve : curves) {
        std::vector<uint16_t> table(65536);
        for (size_t x = 0; x < table.size(); x++)
            table[x] =
                static_cast<uint16_t>(std::lround(65535 * curve(static_cast<double>(x) / 65535)));
        tuning::Tuning tuning;
        tuning.gamma = {chain::curveFromTable(table, false)};
        tuning.whitePoints = {{5000, {}}}; // This keeps automatic white balance off.
        EXPECT_EQ(tuning.gamma[0].segments.has_value(), curve == curves[0]);

        Parameters parameters = parametersFor(5, Method::Bilinear, "RGB");
        parameters.tuning = std::make_shared<tuning::Tuning>(tuning);
        const auto in = rawNoise(*parameters.in, 130, 40, {0, 0, 130, 40});
        reference::CameraStages stages;
        stages.curve = curve;
        EXPECT_EQ(reference::mismatch(demosaic(simdVariants(), parameters, {}, in)->map(), "RGB",
                                      reference::debayer(in->map(), "rggb16le", {}, {}, stages)),
                  "");
    }
}

TEST_F(Debayer, LargeFramesAgreeAcrossBandsAndStrips)
{
    const std::vector<Variant> variants = allVariants();
    for (const Method method : kMethods) {
        Parameters parameters = parametersFor(2, method, "NV12");
        parameters.pattern = Pattern::Gbrg;
        demosaic(variants, parameters, {}, rawNoise(*parameters.in, 1603, 901, {1, 2, 1601, 899}));
    }
}

TEST_F(Debayer, StreamingStoresChangeNoByte)
{
    const auto in = rawNoise(rawFormats()[0], 1930, 280, {0, 0, 1930, 280});
    // Each of these uses a different loop to write the output.
    for (const auto &[method, gamma] : {std::pair{Method::Bilinear, Gamma::None},
                                        {Method::Malvar, Gamma::None},
                                        {Method::Bilinear, Gamma::Srgb}}) {
        const auto controls = std::make_shared<Controls>();
        controls->edit([curve = gamma](Settings &settings) { settings.gamma = curve; });
        const Parameters parameters = parametersFor(0, method, "BGRx");
        Demosaicer demosaicer(parameters, controls);
        demosaicer.beginFrame({in}, {});
        expectStreamingChangesNoByte(simdVariants().front(), demosaicer, in,
                                     tightGeometry(*parameters.out.format, 1930, 280), random);
    }
}

TEST_F(Debayer, SixteenBitSamplesComeOutUnchanged)
{
    for (const Method method : kMethods) {
        const Parameters parameters = parametersFor(5, method, "ARGB64");
        const auto in = rawNoise(*parameters.in, 130, 8, {0, 0, 130, 8});
        const auto out = demosaic(simdVariants(), parameters, {}, in);
        for (int at = 0; at < 130 * 8; at++) {
            const int x = at % 130;
            const int y = at / 130;
            ASSERT_EQ(
                reference::sample(out->map(), reference::formatInfo("ARGB64"), x % 2 + y % 2, x, y),
                reference::RawLayout("16le").sample(in->map().row(0, y), x));
        }
    }
}

TEST_F(Debayer, GammaRisesFromBlackToWhiteCloseToItsCurve)
{
    for (const auto &[gamma, codes] : {std::pair{Gamma::Srgb, 0.48}, {Gamma::Bt709, 0.65}}) {
        Settings settings;
        settings.gamma = gamma;
        const auto tableFor = [&](const char *output) {
            return coefficientsFor(parametersFor(0, Method::Bilinear, output), settings, {0, 255})
                .gamma->table;
        };
        const std::vector<uint16_t> exact = tableFor("ARGB64");
        const std::vector<uint16_t> fast = tableFor("RGB");
        EXPECT_TRUE(std::is_sorted(fast.begin(), fast.end()));
        EXPECT_EQ(fast.front(), 0);
        EXPECT_EQ(fast.back(), 65535);
        for (size_t x = 0; x < exact.size(); x++)
            ASSERT_NEAR(fast[x], exact[x], codes * 257) << x;
    }
}

TEST_F(Debayer, ContrastKeepsGammaWithinOneCode)
{
    // A mono frame of every 16-bit value meets the curves' largest errors.
    Parameters parameters = parametersFor(5, Method::Bilinear, "RGB");
    parameters.mono = true;
    const auto in = rawNoise(*parameters.in, 256, 256, {0, 0, 256, 256});
    const HostImage ramp = in->map();
    for (int value = 0; value < 65536; value++) {
        reference::setSample(ramp, reference::formatInfo("GRAY16_LE"), 0, value % 256, value / 256,
                             value);
    }
    for (const Gamma gamma : {Gamma::Srgb, Gamma::Bt709}) {
        for (const double contrast : {1.5, 2.0}) {
            Settings settings;
            settings.gamma = gamma;
            settings.contrast = contrast;
            EXPECT_EQ(reference::mismatch(
                          demosaic({simdVariants().front()}, parameters, settings, in)->map(),
                          "RGB", reference::debayer(ramp, "rggb16le", {}, settings, {true})),
                      "")
                << contrast;
        }
    }
}

TEST_F(Debayer, TheLargestMatrixDoesNotOverflow)
{
    Settings settings;
    settings.matrix = {16, 16, 16, -16, -16, -16, 16, -16, 1};
    settings.offsets = {1, -1, 0.5};
    const Parameters parameters = parametersFor(0, Method::Bilinear, "RGB");
    const auto in = rawNoise(*parameters.in, 130, 8, {0, 0, 130, 8});
    const auto out = demosaic(allVariants(), parameters, settings, in);
    EXPECT_EQ(
        reference::mismatch(out->map(), "RGB",
                            reference::debayer(in->map(), "rggb", Method::Bilinear, settings)),
        "");
}

} // namespace
} // namespace clvideo::test
