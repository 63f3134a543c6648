// SPDX-License-Identifier: LGPL-2.1-or-later
// The files here are written in the syntax of libcamera's, with numbers that are easy to check.
#include "tuning/remarks.h"
#include "tuning/tuning_file.h"

#include <gtest/gtest.h>

namespace clvideo::test {
namespace {

using namespace tuning;

// Returns a list whose first number differs from the rest.
std::string listOf(int count, const std::string &first, const std::string &rest)
{
    std::string list = "[" + first;
    for (int index = 1; index < count; index++)
        list += ", " + rest;
    return list + "]";
}

std::string yamlWith(const std::string &algorithms)
{
    return "# A comment\n%YAML 1.1\n---\nversion: 1\nalgorithms:\n  - Agc:\n" + algorithms +
           "...\n";
}

std::string jsonWith(const std::string &algorithms)
{
    return R"({"version": 2.0, "target": "pisp", "algorithms": [{"rpi.dpc": {}}, )" + algorithms +
           "]}";
}

std::string shadingWith(const std::string &rest)
{
    return yamlWith("  - LensShadingCorrection:\n      x-size: " + listOf(8, "0.15", "0.05") +
                    "\n      y-size: " + listOf(8, "0.0625", "0.0625") + "\n" + rest);
}

std::string shadingSet(int temperature, const std::string &red, const std::string &others)
{
    return "        - {ct: " + std::to_string(temperature) + ", r: " + red + ", gr: " + others +
           ", gb: " + others + ", b: " + others + "}\n";
}

Shading meshWith(const std::string &keys, const std::string &table)
{
    return parseTuning(yamlWith("  - Lsc: {" + keys + " sets: [{ct: 2500, r: " + table +
                                ", g: " + table + ", b: " + table + "}]}\n"))
        .shading;
}

TEST(Tuning, EmptyAlgorithmsGiveNothing)
{
    for (const std::string &text :
         {yamlWith("  - BlackLevel:\n  - Awb:\n  - Ccm:\n  - LensShadingCorrection:\n  - Lsc:\n"),
          jsonWith(R"({"rpi.awb": {"bayes": 0, "ct_curve": [3000, 1, 0.5, 6000, 0.5, 1]}},
                      {"rpi.alsc": {}}, {"rpi.contrast": {}}, {"x.rpi.black_level": {}},
                      {"rpi.black_level": {"enabled": false}})")}) {
        const Tuning tuning = parseTuning(text);
        EXPECT_FALSE(tuning.blackLevel);
        EXPECT_TRUE(tuning.unusable.empty());
        EXPECT_EQ(tuning.shading.sets.size() + tuning.whitePoints.size() +
                      tuning.corrections.size() + tuning.gamma.size(),
                  0U);
    }
}

TEST(Tuning, EveryFamilyHasItsBlackLevel)
{
    EXPECT_EQ(parseTuning(yamlWith("  - BlackLevel: {blackLevel: 4096}\n")).blackLevel, 4096);
    EXPECT_EQ(
        parseTuning(yamlWith("  - BlackLevelCorrection: {R: 1000, Gr: 2000, Gb: 2000, B: 3000}\n"))
            .blackLevel,
        2000);
    EXPECT_EQ(parseTuning(jsonWith(R"({"rpi.black_level": {"black_level": 3840}})")).blackLevel,
              3840);
    EXPECT_EQ(parseTuning(R"({"rpi.black_level": {"black_level_g": 0}})").blackLevel, 2048);
}

TEST(Tuning, Rkisp1ShadingIsInterpolatedBetweenItsLights)
{
    const std::string unit = listOf(289, "1024", "1024");
    const Shading shading =
        parseTuning(shadingWith("      sets:\n" +
                                shadingSet(7000, listOf(289, "3072", "1024"), unit) +
                                shadingSet(3000, listOf(289, "2048", "1024"), unit)))
            .shading;
    EXPECT_NEAR(shading.columns[1], 0.15, 1e-9);
    EXPECT_NEAR(shading.columns[15], 0.85, 1e-9);
    EXPECT_DOUBLE_EQ(shading.gainsAt(4000, 1)[0][0], 2.25);
    EXPECT_DOUBLE_EQ(shading.gainsAt(2000, 1)[0][0], 2);
    EXPECT_DOUBLE_EQ(shading.gainsAt(9000, 1)[0][0], 3);
    EXPECT_DOUBLE_EQ(shading.gainsAt(4000, 1)[3][0], 1);
}

TEST(Tuning, PolynomialShadingCountsFromItsCentreToTheFarthestCorner)
{
    const std::string model = "{cx: 0.5, cy: 0.5, k0: 1, k1: 0.5, k2: 0, k3: 0, k4: 0}";
    const std::vector<double> gains =
        parseTuning(
            shadingWith("      type: polynomial\n      sets:\n" + shadingSet(5000, model, model)))
            .shading.gainsAt(5000, 4.0 / 3)[1];
    EXPECT_NEAR(gains[0], 2.5, 1e-9);
    EXPECT_NEAR(gains[8], 1 + 0.36 + 0.5 * 0.36 * 0.36, 1e-9);
    EXPECT_NEAR(gains[144], 1, 1e-9);
}

TEST(Tuning, RaspberryPiShadingJoinsLuminanceAndColour)
{
    for (const int cells : {192, 1024}) {
        const Shading shading =
            parseTuning(jsonWith(R"({"rpi.alsc": {"luminance_strength": 0.5, "luminance_lut": )" +
                                 listOf(cells, "3", "1") +
                                 R"(, "calibrations_Cr": [{"ct": 4000, "table": )" +
                                 listOf(cells, "1.65", "1.5") + "}]}}"))
                .shading;
        EXPECT_DOUBLE_EQ(shading.columns[0], cells == 192 ? 1.0 / 32 : 1.0 / 64);
        const ChannelTables gains = shading.gainsAt(5000, 1);
        EXPECT_NEAR(gains[0][0], 2.2, 1e-9);
        EXPECT_NEAR(gains[0][1], 1, 1e-9);
        EXPECT_NEAR(gains[3][0], 2, 1e-9);
    }
    const Shading generated = parseTuning(R"({"rpi.alsc": {"corner_strength": 2}})").shading;
    EXPECT_NEAR(generated.gainsAt(5000, 1)[1][0], 1.886, 0.001);
}

TEST(Tuning, TheLightIsFoundAlongTheCurve)
{
    for (const std::string &text :
         {jsonWith(R"({"rpi.awb": {"sensitivity_r": 2, "ct_curve": [3000, 2, 0.5, 7000, 1, 1]}})"),
          yamlWith("  - Awb: {colourGains: [{ct: 7000, gains: [2, 1]}, {ct: 3000, gains: [1, "
                   "2]}]}\n")}) {
        const Tuning tuning = parseTuning(text);
        EXPECT_NEAR(tuning.temperatureOf({0.875, 0.625}), 4000, 1e-6);
        EXPECT_NEAR(tuning.temperatureOf({0.55, 0.55}), 5000, 1e-6);
        EXPECT_NEAR(tuning.temperatureOf({0.1, 2}), 7000, 1e-6);
        EXPECT_DOUBLE_EQ(tuning.nearestPlausible({0.76, 0.76}).red, 0.76);
        EXPECT_NEAR(tuning.nearestPlausible({0.2, 0.2}).red, 0.715, 0.001);
    }
}

TEST(Tuning, MatricesAndGammaAreInterpolated)
{
    const Tuning tuning = parseTuning(jsonWith(R"(
        {"rpi.ccm": {"ccms": [{"ct": 3000, "ccm": [2, -1, 0, 0, 1, 0, 0, 0, 1]},
                              {"ct": 5000, "ccm": [1, 0, 0, 0, 1, 0, 0, 0, 1]}]}},
        {"rpi.contrast": {"gamma_curve": [0, 0, 1024, 5000, 65535, 65535]}})"));
    EXPECT_DOUBLE_EQ(tuning.correctionAt(4500).matrix[1], -0.25);
    for (const chain::GammaCurve &curve : tuning.gamma) {
        EXPECT_NEAR(curve.table[512], 2500, 1);
        EXPECT_NEAR(curve.table[65535], 65535, 3);
    }
    EXPECT_TRUE(tuning.gamma[0].segments);
}

TEST(Tuning, AMeshHasTheGainsOfItsScale)
{
    // The ranges are those of mesh_scale in Linux's mali-c55-config.h. With no scale, libcamera
    // takes 6 fractional bits.
    const std::vector<std::pair<std::string, double>> cases = {{"meshScale: 0,", 1},
                                                               {"meshScale: 3,", 8},
                                                               {"meshScale: 4,", 1.5},
                                                               {"meshScale: 7,", 5},
                                                               {"", 2}};
    for (const auto &[scale, middle] : cases) {
        for (const int side : {16, 32}) {
            const Shading shading = meshWith(scale, listOf(side * side, "128", "128"));
            ASSERT_EQ(shading.sets.size(), 1U);
            EXPECT_DOUBLE_EQ(shading.rows[1], 1.0 / (side - 1));
            EXPECT_DOUBLE_EQ(shading.gainsAt(5000, 1)[2].back(), middle) << scale;
        }
    }
}

TEST(Tuning, APolynomialIsSampledWithinTheView)
{
    const std::string model = "{cx: 0.5, cy: 0.5, k0: 1, k1: 0, k2: 0, k3: 0, k4: 0}";
    const Shading shading = meshWith("type: polynomial,", model);
    const std::vector<double> gains = shading.gainsAt(5000, 4.0 / 3, {0.25, 0.25, 0.25, 0.25})[0];
    EXPECT_NEAR(gains.front(), 1.25, 1e-9);
    EXPECT_NEAR(gains.back(), 1, 1e-9);
}

TEST(Tuning, OnlyPartsThatChangeColoursAreRisks)
{
    const auto remarksFor = [](const std::string &algorithms) {
        return remarksOn(parseTuning(yamlWith("  - BlackLevel: {blackLevel: 0}\n" + algorithms)),
                         false);
    };
    const Remarks safe =
        remarksFor("  - Dpf:\n  - GammaSensorLinearization: {y: {red: [0, 256, 511]}}\n");
    EXPECT_EQ(safe.risks, "");
    for (const char *part : {"Agc, Dpf", "no white balance", "no gamma curve"})
        EXPECT_NE(safe.details.find(part), std::string::npos) << safe.details;
    EXPECT_EQ(remarksFor("  - Cmm:\n  - GammaSensorLinearization: {y: {red: [0, 300]}}\n").risks,
              "It has parts that cannot be used: Cmm, GammaSensorLinearization");

    std::string many;
    for (int index = 0; index < 100; index++)
        many += "  - " + std::string(500, 'A') + std::to_string(index) + ":\n";
    EXPECT_LT(remarksFor(many).risks.size(), 1000U);
    const std::string strong = R"({"rpi.alsc": {"luminance_lut": )" + listOf(192, "9", "1") + "}}";
    EXPECT_NE(remarksOn(parseTuning(strong), true).risks.find("above 8"), std::string::npos);
}

TEST(Tuning, ABadFileIsRefusedWithItsCause)
{
    const std::vector<std::pair<std::string, std::string>> cases = {
        {"name: something else", "not a tuning file"},
        {"version: 2\nalgorithms:", "newer"},
        {"algorithms: none", "not a list"},
        {"algorithms: [Awb]", "must end with a colon"},
        {yamlWith("  - Lsc: {sets: [{ct: 1, r: [1], g: [1], b: [1]}]}\n"), "not a square table"},
        {yamlWith("  - Ccm: {ccms: [{ct: 1, ccm: " + listOf(9, "1", "0") + ", offsets: [1]}]}\n"),
         "needs 3"},
        {yamlWith("  - BlackLevel: {blackLevel: -1}\n"), "\"blackLevel\" on line 7 is -1"},
        {yamlWith("  - Ccm: {ccms: [{ct: 1000, ccm: [1, 0]}]}\n"), "has 2 numbers, and needs 9"},
        {yamlWith("  - Ccm: {ccms: [{ccm: []}]}\n"), "no \"ct\""},
        {yamlWith("  - Awb: {colourGains: [{ct: 1000, gains: [0, 1]}]}\n"), "must be from 0.01"},
        {shadingWith("      sets:\n" + shadingSet(1, "[1]", "[1]")), "needs 289"},
        {jsonWith(R"({"rpi.alsc": {"luminance_lut": [1]}})"), "needs 192"},
        {jsonWith(R"({"rpi.awb": {"ct_curve": [3000, 1]}})"), "groups of 3"},
        {jsonWith(R"({"rpi.contrast": {"gamma_curve": [9, 0, 1, 1]}})"), "lower than"}};
    for (const auto &[text, cause] : cases) {
        try {
            parseTuning(text);
            ADD_FAILURE() << text;
        } catch (const std::runtime_error &error) {
            EXPECT_NE(std::string(error.what()).find(cause), std::string::npos) << error.what();
        }
    }
}

} // namespace
} // namespace clvideo::test
