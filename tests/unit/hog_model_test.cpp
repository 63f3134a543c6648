// SPDX-License-Identifier: LGPL-2.1-or-later
#include "support/folder.h"
#include "support/hog_models.h"
#include "support/random.h"
#include "support/texts.h"

#include <fstream>

namespace clvideo::test {
namespace {

class HogModel : public testing::Test {
protected:
    std::shared_ptr<const hog::Model> load(const std::string &text) const
    {
        std::ofstream(folder / "model", std::ios::binary) << text;
        return hog::loadModel(folder / "model");
    }

    void expectRefusal(const std::string &text, const std::string &cause) const
    try {
        load(text);
        ADD_FAILURE() << "no error about " << cause;
    } catch (const std::runtime_error &error) {
        EXPECT_NE(std::string(error.what()).find(cause), std::string::npos) << error.what();
    }

    Random random;
    const Folder folder;
    const hog::Model model =
        *withRandomWeights({{5, true, false, 6, 2.5, 0.25F}, 18, 24, {}, 0}, random);
};

TEST_F(HogModel, LoadsAsOpenCvAndEditorsSaveIt)
{
    for (const bool xml : {false, true}) {
        const std::string text = modelText(model, xml);
        const std::string windows = replaced(text, "\n", "\r\n");
        // Early versions of OpenCV 3 write no "---".
        for (const std::string &saved :
             {text, windows, "\xef\xbb\xbf" + windows, replaced(text, "\n", "\r"), "\r\n" + windows,
              "\n" + text + "\n\n", replaced(text, "---\n", ""), asUtf16(windows)})
            EXPECT_EQ(modelText(*load(saved)), modelText(model));
        expectRefusal(text + "\xe9", "UTF-8");

        const auto withoutBias = load(modelText(model, xml, false));
        EXPECT_EQ(withoutBias->weights, model.weights);
        EXPECT_EQ(withoutBias->bias, 0);
        EXPECT_FALSE(load(replaced(text, "signedGradient", "nlevels"))->isSigned);
    }
}

TEST_F(HogModel, LoadsWhatOpenCv5Saved)
{
    hog::Model expected{{2, false, false, 8, 4, 0.2F}, 16, 24, {}, 1};
    for (int step = -8; step < 8; step++)
        expected.weights.push_back(static_cast<float>(step) / 8);
    for (const std::string flag : {"gamma", "signed"}) {
        expected.gamma = flag == "gamma";
        expected.isSigned = !expected.gamma;
        for (const char *ending : {".yml", ".xml", ".json"}) {
            const std::string path =
                std::getenv("CLVIDEO_TEST_DATA") + ("/hog/opencv5-" + flag) + ending;
            EXPECT_EQ(modelText(*hog::loadModel(path)), modelText(expected)) << path;
        }
    }
}

TEST_F(HogModel, ARefusalNamesItsCause)
{
    const std::string yaml = modelText(model);
    for (const auto &[from, to, cause] : std::vector<std::array<const char *, 3>>{
             {"[ 12, 12 ]", "[ 18, 18 ]", "\"blockSize\" on line 5 is not 2x2 cells"},
             {"Stride: [ 6, 6 ]", "Stride: [ 12, 12 ]", "one cell apart"},
             {"cellSize: [ 6, 6 ]", "cellSize: [ 6, 8 ]", "not square"},
             {"cellSize: [ 6, 6 ]", "cellSize: [ 0, 0 ]", "from 4 to 32"},
             {"[ 18, 24 ]", "[ 18, 516 ]", "to 512"},
             {"[ 18, 24 ]", "[ 18, 25 ]", "whole number of cells"},
             {"[ 18, 24 ]", "[ 18 ]", "a width and a height"},
             {"[ 18, 24 ]", "[ 24, 24 ]", "has 121 numbers, but a window of 24x24 needs 180"},
             {"nbins: 5", "nbins: 65", "from 2 to 64"},
             {"gammaCorrection: 0", "gammaCorrection: maybe", "\"gammaCorrection\" on line 11"},
             {"nbins", "bins", "has no \"nbins\""},
             {"SVMDetector", "other", "setSVMDetector"},
             {"Detector: [", "Detector: [ .Nan,", "line 13 is not a number"},
             {"winSize", "size", "HOGDescriptor::save"}})
        expectRefusal(replaced(yaml, from, to), cause);
    expectRefusal(replaced(modelText(model, false, false), "Detector: [", "Detector: [ 1e39,"),
                  "too large");
    expectRefusal(yaml.substr(0, yaml.size() - 20), "not valid YAML");

    const std::string xml = modelText(model, true);
    expectRefusal(xml.substr(0, xml.size() - 100), "not valid XML");
    expectRefusal(replaced(xml, "<SVMDetector>", "<SVMDetector>\n0,5 "), "line 14 is not a number");
    expectRefusal("<?xml version=\"1.0\"?>\n", "HOGDescriptor::save");
    expectRefusal(replaced(std::string(100, '?'), "?", "<a>"), "levels deep");
}

} // namespace
} // namespace clvideo::test
