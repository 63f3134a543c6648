// SPDX-License-Identifier: LGPL-2.1-or-later
// Tests what cldebayer makes of tuning files.
#include "elements/cldebayer_fixture.h"

#include <fstream>

namespace clvideo::test {
namespace {

constexpr const char *kTuning = R"({"version": 2.0, "algorithms": [
    {"rpi.black_level": {"black_level": 4096}},
    {"rpi.awb": {"ct_curve": [3000, 1.0, 0.25, 7000, 0.5, 0.75]}},
    {"rpi.ccm": {"ccms": [{"ct": 3000, "ccm": [1, 0, 0, 0, 1, 0, 0, 0, 1]},
                          {"ct": 7000, "ccm": [0, 0, 0, 0, 1, 0, 0, 0, 1]}]}},
    {"rpi.contrast": {"gamma_curve": [0, 0, 32768, 65535, 65535, 65535]}}]})";

// This has a gain of 1 + value / 256 everywhere.
std::string maliShading(int value)
{
    std::string table = "[";
    for (int node = 0; node < 256; node++)
        table += std::to_string(value) + ",";
    table += "]";
    return "Lsc: {meshScale: 4, sets: [{ct: 5000, r: " + table + ", g: " + table + ", b: " + table +
           "}]}";
}

class ClDebayerTuning : public DebayerTest {
protected:
    std::string fileWith(const std::string &text, const std::string &name = "sensor.json") const
    {
        std::string path = folder / name;
        std::ofstream(path) << text;
        return path;
    }

    // Returns the element with a file of these algorithms.
    std::string tuned(const std::string &algorithms, const std::string &name = "sensor.yaml") const
    {
        return on("cldebayer") +
               " tuning-file=" + fileWith("algorithms: [" + algorithms + "]", name);
    }

    const std::string linear = " gamma=none awb=false";
    const Folder folder;
};

TEST_P(ClDebayerTuning, ATuningFollowsTheLightAndYieldsToProperties)
{
    // Above black, this grey is lit at 4000 K, where the matrix keeps 3/4 of red.
    const Raw warm = flat("rggb10le", {64 + 280, 64 + 320, 64 + 120});
    Harness harness(on("cldebayer") + " awb=true tuning-file=" + fileWith(kTuning), "",
                    "video/x-raw");
    EXPECT_EQ(error(harness, warm, Rgb{128, 170, 170}), "");
    EXPECT_NEAR(harness.stats().number("color-temperature"), 4000, 1);

    set(harness, "awb", "false");
    EXPECT_EQ(error(harness, warm, Rgb{99, 170, 128}), "");
    EXPECT_NEAR(harness.stats().number("color-temperature"), 5000, 1);

    for (const auto &[name, value] : {std::pair{"black-level", "0"},
                                      {"gain-red", "1"},
                                      {"gain-blue", "1"},
                                      {"gamma", "none"},
                                      {"color-matrix", "<1,0,0,0,1,0,0,0,1>"}})
        set(harness, name, value);
    EXPECT_EQ(error(harness, warm, Rgb{86, 96, 46}), "");
    expectFrames(harness, 3);
}

TEST_P(ClDebayerTuning, HighlightsStayNeutralUnderATuningsGains)
{
    Harness harness(on("cldebayer") +
                        " gain-green=0.4 gamma=none color-matrix=<1,0,0,0,1,0,0,0,1> tuning-file=" +
                        fileWith(kTuning),
                    "", "video/x-raw");
    EXPECT_EQ(error(harness, flat("rggb10le", {1023, 1023, 1023}), Rgb{102, 102, 102}), "");
    expectFrames(harness, 1);
}

TEST_P(ClDebayerTuning, ABadTuningFileWhilePlayingKeepsTheOldOne)
{
    const Raw raw = flat("rggb10le", {64, 64, 64});
    Harness harness(on("cldebayer"), "", "video/x-raw");
    EXPECT_EQ(error(harness, raw, Rgb{16, 16, 16}), "");
    set(harness, "tuning-file", fileWith(kTuning).c_str());
    set(harness, "tuning-file", fileWith("algorithms: [").c_str());
    EXPECT_TRUE(oneMessage(harness.warnings(), {"sensor.json", "old tuning"}));
    EXPECT_EQ(error(harness, raw, Rgb{0, 0, 0}), "");
    g_object_set(harness.element(), "tuning-file", "", nullptr);
    EXPECT_EQ(error(harness, raw, Rgb{16, 16, 16}), "");
    expectFrames(harness, 3);
}

TEST_P(ClDebayerTuning, GammaAndWhiteBalanceAreOnUntilTheyAreSet)
{
    const Raw green = flat("rggb", {32, 64, 16});
    Harness harness(tuned("BlackLevel: {blackLevel: 0}"), "", "video/x-raw");
    EXPECT_EQ(error(harness, green, Rgb{137, 137, 137}), "");
    gboolean awb = FALSE;
    g_object_get(harness.element(), "awb", &awb, nullptr);
    EXPECT_TRUE(awb);
    EXPECT_EQ(harness.messages().pop(GST_MESSAGE_INFO).size(), 1U);

    set(harness, "gamma", "none");
    EXPECT_EQ(error(harness, green, Rgb{64, 64, 64}), "");
    set(harness, "awb", "false");
    EXPECT_EQ(error(harness, green, Rgb{32, 64, 16}), "");
    EXPECT_TRUE(harness.warnings().empty());
    expectFrames(harness, 3);
}

TEST_P(ClDebayerTuning, AGainThatIsSetKeepsWhiteBalanceOff)
{
    Harness harness(tuned("BlackLevel: {blackLevel: 0}") + " gamma=none gain-red=3", "",
                    "video/x-raw");
    EXPECT_EQ(error(harness, flat("rggb", {32, 64, 16}), Rgb{96, 64, 16}), "");
    expectFrames(harness, 1);
}

TEST_P(ClDebayerTuning, AnEmptyGammaIsAPowerOf22)
{
    // sRGB would give 13, 49 and 188.
    Harness harness(tuned("GammaOutCorrection: ") + " awb=false", "", "video/x-raw");
    EXPECT_EQ(error(harness, flat("rggb", {1, 8, 128}), Rgb{21, 53, 186}), "");
    expectFrames(harness, 1);
}

TEST_P(ClDebayerTuning, AMaliFileGivesItsBlackLevelAndShading)
{
    // A level of 51200 in 20 bits is 50 in 10 bits.
    Harness harness(
        tuned("BlackLevelCorrection: {offset00: 51200, offset01: 51200, offset10: 51200, "
              "offset11: 51200}, " +
              maliShading(128)) +
            linear,
        "", "video/x-raw");
    EXPECT_EQ(error(harness, flat("rggb10le", {50, 50 + 389, 50 + 195}), Rgb{0, 153, 77}), "");
    EXPECT_TRUE(harness.warnings().empty());
    expectFrames(harness, 1);
}

TEST_P(ClDebayerTuning, OffsetsAreAppliedAsEachPipelineDoes)
{
    // In 12 bits, these offsets are 10, 20 and 0 codes of 8 bits at 5000 K.
    const std::string matrix = "ccm: [2, -1, 0, 0, 1, 0, 0, 0, 1], ";
    const std::string ccm = "Ccm: {ccms: [{ct: 4000, " + matrix + "offsets: [0, 642, -100]}, " +
                            "{ct: 6000, " + matrix + "offsets: [321, 0, 100]}]}";
    const Raw grey = flat("rggb", {100, 100, 100});
    Harness harness(tuned(ccm) + linear, "", "video/x-raw");
    EXPECT_EQ(error(harness, grey, Rgb{110, 120, 100}), "");
    set(harness, "tuning-file",
        fileWith("algorithms: [BlackLevelCorrection: {offset00: 0}, " + ccm + "]").c_str());
    EXPECT_EQ(error(harness, grey, Rgb{2 * 90 - 80, 80, 100}), "");
    set(harness, "color-matrix", "<1,0,0,0,1,0,0,0,1>");
    EXPECT_EQ(error(harness, grey, Rgb{100, 100, 100}), "");
    expectFrames(harness, 3);
}

TEST_P(ClDebayerTuning, BlackIsBlackWithTheLevelsThatLibcameraWouldUse)
{
    struct Case {
        const char *name;
        const char *algorithm;
        int black;
        const char *source;
    };
    Harness harness(on("cldebayer") + linear, "", "video/x-raw");
    for (const Case &each :
         {Case{"old.yaml", "BlackLevelCorrection: {R: 256, Gr: 256, Gb: 256, B: 256}", 64, nullptr},
          Case{"rkisp1-ov5640.yaml", "BlackLevelCorrection: ", 16, "ov5640"},
          Case{"IMX335_wide.yaml", "BlackLevel: ", 50, "imx335"},
          Case{"imx3350.yaml", "BlackLevelCorrection: ", 64, "unknown sensor"},
          // calibrate leaves the algorithm out if it has measured against a level of 0.
          Case{"imx219.yaml", "Awb: ", 0, "tint black"}}) {
        const std::string text =
            std::string("algorithms: [") + each.algorithm + ", " + maliShading(128) + "]";
        set(harness, "tuning-file", fileWith(text, each.name).c_str());
        const double blue = 1.5 * 255 * 100 / (1023 - each.black);
        EXPECT_EQ(error(harness, flat("rggb10le", {each.black, each.black, each.black + 100}),
                        Rgb{0, 0, blue}),
                  "")
            << each.name;
        if (each.source) {
            EXPECT_TRUE(oneMessage(harness.warnings(), {each.name, "black-level", each.source}));
        }
    }
    set(harness, "tuning-file", (folder / "imx219.yaml").c_str());
    set(harness, "black-level", "64");
    EXPECT_EQ(error(harness, flat("rggb10le", {64, 64, 64}), Rgb{0, 0, 0}), "");
    EXPECT_TRUE(harness.warnings().empty());
    expectFrames(harness, 6);
}

TEST_P(ClDebayerTuning, AFileWithNothingToUseIsNamedOnce)
{
    Harness harness(tuned("Agc: , Sparkle: {strength: 2}"), "", "video/x-raw");
    for (int frame = 0; frame < 2; frame++)
        demosaic(harness, flat("rggb", {1, 2, 3}));
    EXPECT_TRUE(
        oneMessage(harness.warnings(), {"sensor.yaml", "no black level, lens shading", "Sparkle"}));
    expectFrames(harness, 2);
}

TEST_P(ClDebayerTuning, ShadingFollowsTheSensorCrop)
{
    // The gain falls from 2.3 by 0.05 for each of the 16x12 cells, to the right and downwards.
    std::string table;
    for (int cell = 0; cell < 16 * 12; cell++)
        table += std::to_string(230 - 5 * (cell % 16 + cell / 16)) + "e-2,";
    const std::string file =
        fileWith("rpi.alsc: {luminance_strength: 1, luminance_lut: [" + table + "]}");
    Harness harness(on("cldebayer") + linear + " black-level=0 tuning-file=" + file, "",
                    "video/x-raw");
    const Raw wall = paint(
        "rggb",
        [](int, int) {
            return Sensor{100, 100, 100};
        },
        192, 108);
    const auto cornerGain = [&] {
        return Mapping(demosaic(harness, wall).get()).data()[1] / 100.0;
    };
    // As libcamera does, the element lays 16x12 cells over the crop. The first has its centre at
    // (740, 737), which is 3.1 cells from the sensor's first on each axis. One code is 0.01 here.
    EXPECT_NEAR(cornerGain(), 2.3, 0.01);
    const int builds = driver().builds;
    set(harness, "sensor-crop", "<680,692,1920,1080,3280,2464>");
    EXPECT_NEAR(cornerGain(), 1.99, 0.01);

    for (const char *bad : {"<0,0,1920,1080>", "<0,0,0,8,8,8>", "<-1,0,8,8,8,8>", "<x>"}) {
        set(harness, "sensor-crop", bad);
        EXPECT_TRUE(oneMessage(harness.warnings(), {"sensor-crop", "six numbers"})) << bad;
    }
    set(harness, "sensor-crop", "<1,0,8,8,8,8>");
    EXPECT_TRUE(oneMessage(harness.warnings(), {"sensor-crop", "9,8", "8x8"}));
    EXPECT_NEAR(cornerGain(), 1.99, 0.01);
    set(harness, "sensor-crop", "<1640,1232,1640,1232,3280,2464>");
    EXPECT_NEAR(cornerGain(), 1.625, 0.01);
    set(harness, "sensor-crop", "<>");
    EXPECT_NEAR(cornerGain(), 2.3, 0.01);
    EXPECT_EQ(driver().builds, builds);
    expectFrames(harness, 5);
}

ON_EVERY_PATH(ClDebayerTuning);

TEST(ClDebayerElement, AMissingTuningFileIsAnErrorAtTheStart)
{
    const Pipeline pipeline("fakesrc ! cldebayer tuning-file=missing.yaml ! fakesink");
    EXPECT_EQ(gst_element_set_state(pipeline.get(), GST_STATE_PAUSED), GST_STATE_CHANGE_FAILURE);
    Messages messages{Ref<GstBus>(gst_element_get_bus(pipeline.get()))};
    EXPECT_TRUE(oneMessage(messages.take(GST_MESSAGE_ERROR), {"missing.yaml", "tuning file"}));
}

} // namespace
} // namespace clvideo::test
