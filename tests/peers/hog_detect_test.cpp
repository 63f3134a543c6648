// SPDX-License-Identifier: LGPL-2.1-or-later
// These tests compare clhogdetect with OpenCV's own detector, on photographs.
#include "support/fixture.h"
#include "support/hog_models.h"
#include "support/opencv_people.h"
#include "support/photo.h"

namespace clvideo::test {
namespace {

using reference::ScoredWindow;

class OpenCvDetector : public PathTest {
protected:
    static cv::Mat people(const char *name, bool grey, double scale)
    {
        cv::Mat picture = loadPhoto(std::string(g_getenv("CLVIDEO_TEST_PICTURES")) + "/" + name);
        cv::resize(picture, picture, {}, scale, scale, cv::INTER_AREA);
        if (grey)
            cv::cvtColor(picture, picture, cv::COLOR_BGR2GRAY);
        return picture;
    }

    static std::vector<ScoredWindow> ours(const cv::Mat &picture, const std::string &properties)
    {
        Harness harness(on("clhogdetect max-detections=0 " + properties), capsOf(picture),
                        capsOf(picture));
        std::vector<ScoredWindow> windows = detect(harness, bufferOf(picture));
        expectFrames(harness, 1);
        return windows;
    }

    static void compareFirstLevel(const cv::HOGDescriptor &peer, const cv::Mat &picture,
                                  const std::string &file)
    {
        SCOPED_TRACE(file + " " + formatOf(picture));
        std::vector<cv::Point> corners;
        std::vector<double> scores;
        peer.detect(picture, corners, scores, -100, peer.cellSize);
        const std::vector<ScoredWindow> found =
            ours(picture, "threshold=-100 max-overlap=1 padding=0 max-height=" +
                              std::to_string(peer.winSize.height) +
                              (file.empty() ? "" : " model=" + file));
        ASSERT_EQ(found.size(), corners.size());
        ASSERT_GT(found.size(), 20U);
        // OpenCV's angles are up to 0.01 degrees off, which adds 0.00025 to the error of a block
        // with 9 bins. With that, scoreTolerance() is 0.014 for the built-in model. The manual says
        // 0.02.
        for (const ScoredWindow &window : found) {
            const auto corner =
                std::find(corners.begin(), corners.end(), cv::Point(window.box.x, window.box.y));
            ASSERT_NEAR(window.score, scores.at(corner - corners.begin()), 0.02);
        }
    }

    const Folder folder;
};

TEST_P(OpenCvDetector, TheBuiltInModelHasOpenCvsNumbersAndScores)
{
    const cv::HOGDescriptor peer = openCvPeople();
    std::vector<float> numbers = hog::peopleModel()->weights;
    numbers.push_back(hog::peopleModel()->bias);
    EXPECT_EQ(numbers, peer.svmDetector);
    for (const bool grey : {true, false})
        compareFirstLevel(peer, people("messi5.jpg", grey, 0.55), "");
}

TEST_P(OpenCvDetector, ModelsThatOpenCvSavesGiveItsScores)
{
    cv::HOGDescriptor daimler({48, 96}, {16, 16}, {8, 8}, {8, 8}, 9);
    daimler.setSVMDetector(cv::HOGDescriptor::getDaimlerPeopleDetector());
    // This one has no bias, and only the threshold of L2-Hys is usual. OpenCV 4.6 keeps the first
    // such threshold that a process uses.
    cv::HOGDescriptor unusual({60, 36}, {12, 12}, {6, 6}, {6, 6}, 14, 1, 5,
                              cv::HOGDescriptor::L2Hys, 0.2, true, 64, true);
    std::vector<float> weights = cv::HOGDescriptor::getDefaultPeopleDetector();
    weights.resize(unusual.getDescriptorSize());
    unusual.setSVMDetector(weights);

    for (const cv::HOGDescriptor *peer : {&daimler, &unusual}) {
        for (const char *name : {"model.yml", "model.xml", "model.json"}) {
            peer->save(folder / name);
            compareFirstLevel(*peer, people("messi5.jpg", true, 0.4), folder / name);
        }
    }
}

TEST_P(OpenCvDetector, BoxesAtEveryScaleAreOpenCvs)
{
    for (const auto &[name, grey] : {std::pair("basketball1.png", true), {"messi5.jpg", false}}) {
        const cv::Mat picture = people(name, grey, 0.6);
        // Each side's boxes are looked for among slightly more of the other side's, because a
        // window near the threshold may fall on either side of it.
        const std::vector<ScoredWindow> theirs = openCvDetections(openCvPeople(), picture, -1);
        const std::vector<ScoredWindow> found = ours(picture, "threshold=-1");
        ASSERT_GE(theirs.size(), 2U);
        EXPECT_EQ(reference::countMatched(theirs, ours(picture, "threshold=-1.1")), theirs.size());
        EXPECT_EQ(reference::countMatched(found, openCvDetections(openCvPeople(), picture, -1.1)),
                  found.size());
        // Our levels round each pass to 1/128, so about one byte in 128 is a code from OpenCV's. In
        // a photograph, that changes a block's values by about 0.001. Seven times that, times the
        // weights' norm of 4.9, adds 0.035 to the 0.014 of the first level.
        EXPECT_NEAR(found.at(0).score, theirs[0].score, 0.05);
    }
}

ON_EVERY_PATH(OpenCvDetector);

} // namespace
} // namespace clvideo::test
