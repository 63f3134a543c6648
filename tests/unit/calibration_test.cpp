// SPDX-License-Identifier: LGPL-2.1-or-later
#include "warp/calibration.h"

#include "files/text_file.h"
#include "support/folder.h"
#include "support/texts.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <climits>
#include <fstream>

namespace clvideo::test {
namespace {

using warp::Calibration;
using warp::CalibrationFile;
using warp::LensModel;

// The files in tests/data/calibration hold these values.
constexpr Matrix3 kCamera = {{{500.5, 0.25, 320.75}, {0, 510, 240.125}, {0, 0, 1}}};
constexpr Matrix3 kRotation = {{{0.96, 0, 0.28}, {0, 1, 0}, {-0.28, 0, 0.96}}};
constexpr Matrix3 kProjection = {{{450, 0, 330}, {0, 450, 250}, {0, 0, 1}}};
constexpr const char *kCameraList = "[500.5, 0.25, 320.75, 0, 510, 240.125, 0, 0, 1]";

Calibration camera(LensModel model)
{
    Calibration result{model, kCamera, {-0.25, 0.125, 0.001, -0.002}, Size{640, 480}, {}, {}};
    if (model != LensModel::Fisheye)
        result.distortion.push_back(0.0625);
    return result;
}

Calibration rectified(LensModel model)
{
    Calibration result = camera(model);
    result.rectification = kRotation;
    result.projection = kProjection;
    return result;
}

std::string stored(const std::string &name)
{
    return files::readText(std::getenv("CLVIDEO_TEST_DATA") + ("/calibration/" + name));
}

Calibration read(const std::string &text, unsigned index = 0)
{
    return CalibrationFile("lens.yml", text).camera(index);
}

// Returns a file with a camera matrix on its first line.
std::string withCamera(const std::string &rest)
{
    return std::string("K: ") + kCameraList + "\n" + rest;
}

void expectRead(const std::string &text, const Calibration &expected, unsigned index = 0)
{
    SCOPED_TRACE(text);
    const Calibration actual = read(text, index);
    EXPECT_EQ(actual.model, expected.model);
    EXPECT_EQ(actual.camera, expected.camera);
    EXPECT_EQ(actual.distortion, expected.distortion);
    EXPECT_EQ(actual.size, expected.size);
    EXPECT_EQ(actual.rectification, expected.rectification);
    EXPECT_EQ(actual.projection, expected.projection);
}

void expectReadAsEditorsSaveIt(const std::string &text, const Calibration &expected,
                               unsigned index = 0)
{
    const std::string windows = replaced(text, "\n", "\r\n");
    for (const std::string &saved :
         {text, windows, "\xef\xbb\xbf" + windows, asUtf16(windows), asUtf16(text, true),
          replaced(text, "\n", "\r"), text.substr(0, text.find_last_not_of('\n') + 1),
          "\n" + text + "\n\n", replaced(text, "\n", "  \n")})
        expectRead(saved, expected, index);
}

testing::AssertionResult refuses(const std::string &text, const std::string &cause,
                                 unsigned index = 0)
try {
    read(text, index);
    return testing::AssertionFailure() << "no error about " << cause;
} catch (const std::runtime_error &error) {
    const std::string message = error.what();
    if (message.size() < 400 && message.find("\"lens.yml\": ") != message.npos &&
        message.find(cause) != message.npos)
        return testing::AssertionSuccess();
    return testing::AssertionFailure() << message.substr(0, 500);
}

TEST(Calibration, ReadsWhatOpenCvWrote)
{
    for (const std::string version : {"opencv4", "opencv5"}) {
        for (const char *ending : {".yml", ".xml", ".json"}) {
            expectReadAsEditorsSaveIt(stored(version + "-pinhole" + ending),
                                      camera(LensModel::Pinhole));
            expectReadAsEditorsSaveIt(stored(version + "-fisheye" + ending),
                                      camera(LensModel::Fisheye));
        }
        // It has an R and a P, which do not count without a distortion_model.
        expectReadAsEditorsSaveIt(stored(version + "-appended.yml"), camera(LensModel::Unnamed));
        expectRead(replaced(stored(version + "-pinhole.json"), "    ", "\t"),
                   camera(LensModel::Pinhole));
    }
    // Early versions of OpenCV 3 write no "---", and its tutorial starts keys' words in capitals.
    const std::string old = replaced(stored("opencv4-pinhole.yml"), "---\n", "");
    expectRead(replaced(replaced(old, "camera_m", "Camera_M"), "image_w", "image_W"),
               camera(LensModel::Pinhole));
}

TEST(Calibration, ReadsOpenCvsTwoStereoFilesWhenTheyAreJoined)
{
    Calibration left = rectified(LensModel::Unnamed);
    left.size.reset();
    Calibration right = left;
    right.camera[0][0] = 520;
    right.distortion = {0.25, -0.125, -0.001, 0.002, -0.0625};
    right.rectification = {{{0.96, 0, -0.28}, {0, 1, 0}, {0.28, 0, 0.96}}};
    right.projection = {{{450, 0, 310}, {0, 450, 250}, {0, 0, 1}}};
    for (const std::string version : {"opencv4", "opencv5"}) {
        const std::string first = stored(version + "-intrinsics.yml");
        const std::string second = stored(version + "-extrinsics.yml");
        for (const std::string &joined :
             {first + second, second + first, first.substr(0, first.size() - 1) + second}) {
            expectReadAsEditorsSaveIt(joined, left, 0);
            expectReadAsEditorsSaveIt(joined, right, 1);
        }
        EXPECT_FALSE(read(first).projection);
        EXPECT_TRUE(refuses(first, "no camera 2", 2));
        EXPECT_TRUE(refuses(second, "Join it"));
    }
}

TEST(Calibration, ReadsJoinedXmlAndJson)
{
    expectRead(
        stored("opencv5-pinhole.json") + R"({"distortion_model": "plumb_bob", "P": )" +
            "[450, 0, 330, 0, 450, 250, 0, 0, 1], \"R\": [0.96, 0, 0.28, 0, 1, 0, -0.28, 0, 0.96]}",
        rectified(LensModel::Pinhole));
    expectRead(stored("opencv5-pinhole.xml") +
                   "<?xml version=\"1.0\"?><opencv_storage><distortion_model>plumb_bob"
                   "</distortion_model><P>450 0 330 0 450 250 0 0 1</P>"
                   "<R><_>0.96 0 0.28</_><_>0 1 0</_><_>-0.28 0 0.96</_></R></opencv_storage>",
               rectified(LensModel::Pinhole));
}

TEST(Calibration, ReadsWhatRosWrote)
{
    const std::string message = stored("ros-message.yaml");
    for (const std::string &text : {stored("ros.yaml"), message, message + message})
        expectReadAsEditorsSaveIt(text, rectified(LensModel::Pinhole));

    // ROS 2 has keys in lower case, and prints each number on a line of its own.
    std::string second = message;
    std::transform(second.begin(), second.end(), second.begin(), g_ascii_tolower);
    second = replaced(replaced(replaced(second, " [", "\n- "), ", ", "\n- "), "]", "");
    expectReadAsEditorsSaveIt(second, rectified(LensModel::Pinhole));

    expectRead(R"({"height":480,"width":640,"distortion_model":"equidistant",)"
               R"("d":[-0.25,0.125,1e-3,-2e-3],"r":[0,0,0,0,0,0,0,0,0],)"
               R"("p":[1,0,0,0,0,1,0,0,0,0,1,0],"roi":{"width":640,"height":480},"k":)" +
                   std::string(kCameraList) + "}",
               camera(LensModel::Fisheye));
    expectRead(withCamera("distortion_model: ''\nD: []\nP: [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]\n"
                          "width: 0\nheight: 0"),
               {LensModel::Unnamed, kCamera, {}, {}, {}, {}});
}

TEST(Calibration, ReadsEachCameraOfKalibrsChain)
{
    std::string chain;
    int index = 0;
    for (const auto &[kind, model, list] : std::vector<std::array<const char *, 3>>{
             {"pinhole", "equidistant", "[-0.25, 0.125, 0.001, -0.002]"},
             {"omni", "radtan", "[0, 0, 0, 0]"},
             {"pinhole", "radtan", "[-0.25, 0.125,\n    0.001, -0.002]"},
             {"pinhole", "none", "[]"},
             {"pinhole", "fov", "[0.9]"}}) {
        chain += "cam" + std::to_string(index++) + ":\n  camera_model: " + kind +
                 "\n  distortion_coeffs: " + list + "\n  distortion_model: " + model +
                 "\n  intrinsics: [500.5, 510, 320.75, 240.125]\n  resolution: [640, 480]\n";
    }
    Calibration expected = camera(LensModel::Fisheye);
    expected.camera[0][1] = 0;
    expectReadAsEditorsSaveIt(chain, expected, 0);
    expected.model = LensModel::Pinhole;
    expectRead(chain, expected, 2);
    expected.distortion.clear();
    expectRead(chain, expected, 3);
    EXPECT_TRUE(refuses(chain, "\"camera_model\" on line 8 is \"omni\"", 1));
    EXPECT_TRUE(refuses(chain, "is \"fov\"", 4));
    EXPECT_TRUE(refuses(chain, "no camera 5", 5));
}

TEST(Calibration, ReadsPythonsNestedLists)
{
    Calibration expected = camera(LensModel::Unnamed);
    expected.size.reset();
    expectRead(R"({"mtx": [[500.5, 0.25, 320.75], [0.0, 510.0, 240.125], [0.0, 0.0, 1.0]],)"
               R"( "dist": [[-0.25, 0.125, 0.001, -0.002, 0.0625]]})",
               expected);
    expectRead(withCamera("distCoeffs:\n- - -0.25\n- - 0.125\n- - 0.001\n- - -0.002\n- - 0.0625"),
               expected);
}

TEST(Calibration, ARefusalNamesTheFileTheKeyAndTheCause)
{
    const std::string ros = withCamera("distortion_model: plumb_bob\n");
    for (const auto &[text, cause] : std::vector<std::pair<std::string, std::string>>{
             {"a: 1", "no camera matrix"},
             {"some words", "no camera matrix"},
             {"<?xml version=\"1.0\"?>", "no camera matrix"},
             {"\x1f\x8b\x08", "not plain text"},
             {asUtf16("a: 1") + "x", "not plain text"},
             {"K: [1, 2", "not valid YAML"},
             {"K: 5", "\"K\" on line 1 is not a matrix"},
             {"K: [1, 2, 3, 4]", "not a 3x3 matrix"},
             {"K: [[1, 0, 0], [0, 1], [0, 0, 0, 1]]", "different lengths"},
             {"K: {rows: 3, cols: 3, data: [1, 2]}", "has 2 numbers, but 3 rows and 3 columns"},
             {"K: [0, 0, 0, 0, 0, 0, 0, 0, 0]", "not calibrated"},
             {"K: [9, 0, 0, 0, 9, 0, 4, 3, 1]", "does not have the form"},
             {"K: [9, 0, 4, 0, -9, 3, 0, 0, 1]", "focal length"},
             {"K: [0, 0, 4, 0, 9, 3, 0, 0, 1]", "focal length"},
             {"K: [9, 0, 4, 0, 9, 1e300, 0, 0, 1]", "1e300, which is too large"},
             {"cam0: {intrinsics: [1, 2, 3]}", "\"intrinsics\" on line 1 is not the four"},
             {"cam0: {resolution: [1, 2]}", "\"cam0\" on line 1 has no \"intrinsics\""},
             {withCamera("D: [0,\n .Nan]"), "\"D\" on line 3 is not a number"},
             {withCamera("D: [[1, 2], [3, 4]]"), "not one row or one column"},
             {withCamera("Distortion: [1, 2, 3, 4]"), "\"Distortion\" on line 2 is not a known"},
             {withCamera("distortion_model: double_sphere"), "is \"double_sphere\""},
             {withCamera("distortion_model: none\nD: [1, 0, 0, 0]"), "are not zero"},
             {withCamera("xi: 1.2"), "omnidirectional"},
             {withCamera("fisheye_model: maybe"), "\"fisheye_model\" on line 2"},
             {withCamera("image_width: 640"), "has no \"image_height\""},
             {withCamera("width: 640\nheight: 0"), "\"height\" on line 3 must be in whole pixels"},
             {withCamera("resolution: [640.5, 480]"), "whole pixels"},
             {withCamera("resolution: [640, 65537]"), "from 1 to 65536"},
             {withCamera("resolution: [640]"), "a width and a height"},
             {ros + "fisheye_model: 1", "disagrees"},
             {ros + "R: [1, 0, 0, 0, 1, 0.1, 0, 0, 1]", "\"R\" on line 3 is not a rotation"},
             {ros + "R: [1, 0, 0, 0, 1, 0, 0, 0, -1]", "reflection"},
             {ros + "P: [1, 2]", "3x4"},
             {ros + "P: [-9, 0, 4, 0, 0, 9, 3, 0, 0, 0, 1, 0]", "\"P\" on line 3 has a focal"},
             {ros + "width: 8\nheight: 6\nroi: {width: 4, height: 3}", "only a part"}})
        EXPECT_TRUE(refuses(text, cause)) << text;
    EXPECT_TRUE(refuses(ros, "no camera 1", 1));
    EXPECT_TRUE(refuses("M0: " + std::string(kCameraList), "no camera", UINT_MAX));
    EXPECT_TRUE(read(ros + "R: [0.866, -0.5, 0, 0.5, 0.866, 0, 0, 0, 1]").rectification);
}

TEST(Calibration, HasTheLimitsOfATuningFile)
{
    const std::string name = repeated("a", 100'000);
    EXPECT_TRUE(refuses(withCamera("D: [" + repeated("0, ", 65) + "]"), "more than 64 numbers"));
    EXPECT_TRUE(refuses(withCamera("distortion_model: " + name), "supported models"));
    EXPECT_TRUE(refuses(repeated("{\"a\": ", 1000), "levels deep"));
    EXPECT_TRUE(refuses(repeated("<a>", 1000), "levels deep"));
    EXPECT_TRUE(refuses("a: b" + repeated(" ", 9000) + "c", "in a row"));
    EXPECT_TRUE(refuses(repeated("%TAG ! x\n", 1000) + "---\na: 1", "%TAG"));
    EXPECT_TRUE(refuses("a: &a [1, 1]\nK: [*a, *a]", "alias"));

    const Folder folder;
    std::ofstream(folder / "good") << withCamera("");
    EXPECT_EQ(CalibrationFile(folder / "good").camera(0).camera, kCamera);
    std::ofstream(folder / "huge") << withCamera("");
    std::filesystem::resize_file(folder / "huge", files::kMaxTextBytes + 1);
    for (const auto &[path, cause] : {std::pair{folder / "huge", "it is larger than the limit"},
                                      std::pair{folder / "none", g_strerror(ENOENT)},
                                      std::pair{folder.path(), g_strerror(EISDIR)}}) {
        try {
            const CalibrationFile file(path);
            ADD_FAILURE() << "no error about " << cause;
        } catch (const std::runtime_error &error) {
            EXPECT_NE(std::string(error.what()).find(path + "\": " + cause), std::string::npos)
                << error.what();
        }
    }
}

} // namespace
} // namespace clvideo::test
