// SPDX-License-Identifier: LGPL-2.1-or-later
// These tests compare clhoggrad with OpenCV itself, on photographs.
#include "reference/hog.h"
#include "support/fixture.h"
#include "support/hog_buffer.h"
#include "support/photo.h"

#include <opencv2/objdetect.hpp>

namespace clvideo::test {
namespace {

constexpr double kAngleErrors = reference::kOpenCvAngleError + reference::kAngleError;
using reference::kMagnitudeError;

cv::Mat photo(const std::string &name)
{
    return loadPhoto(std::string(g_getenv("CLVIDEO_TEST_PICTURES")) + "/" + name);
}

class OpenCvHog : public PathTest {
protected:
    static void compare(const cv::Mat &picture, const hog::Settings &settings)
    {
        SCOPED_TRACE(formatOf(picture) + hogProperties(settings));
        const int size = settings.cellSize;
        const cv::Size cell(size, size);
        const cv::HOGDescriptor peer(cv::Size(picture.cols / size, picture.rows / size) * size,
                                     cell * 2, cell, cell, settings.bins, 1, -1,
                                     cv::HOGDescriptor::L2Hys, 0.2, settings.gamma, 64,
                                     settings.isSigned);
        const auto ours = [&](const char *caps) {
            Harness harness(on("clhoggrad") + hogProperties(settings), capsOf(picture), caps);
            std::vector<uint8_t> bytes = Mapping(harness.process(bufferOf(picture)).get()).bytes();
            expectFrames(harness, 1);
            return bytes;
        };

        std::vector<uint8_t> bytes = ours(kGradientCaps);
        compareGradient(gradientImage(bytes.data(), bytes.size(), picture.cols, picture.rows), peer,
                        picture);
        bytes = ours(kBlockCaps);
        compareBlocks(blockImage(bytes.data(), bytes.size(), picture.cols, picture.rows, settings),
                      peer, picture);
    }

    static void compareGradient(const HostImage &ours, const cv::HOGDescriptor &peer,
                                const cv::Mat &picture)
    {
        cv::Mat votes;
        cv::Mat bins;
        peer.computeGradient(picture, votes, bins);
        HostImage theirs = ours;
        theirs.data = {votes.data, bins.data};
        // OpenCV's scalar code for the last columns gives exact ties to red, unlike its vector
        // code.
        const int columns = picture.channels() == 1 ? picture.cols : picture.cols / 4 * 4;
        for (int index = 0; index < columns * picture.rows; index++) {
            const int x = index % columns;
            const int y = index / columns;
            const std::vector<double> found = reference::spreadVotes(ours, x, y, peer.nbins);
            const std::vector<double> expected = reference::spreadVotes(theirs, x, y, peer.nbins);
            // The two angles' errors move this share of the magnitude.
            const double slack = kAngleErrors * peer.nbins + kMagnitudeError;
            const double magnitude = cv::sum(expected)[0];
            for (int bin = 0; bin < peer.nbins; bin++)
                ASSERT_NEAR(found.at(bin), expected.at(bin), slack * magnitude) << index;
        }
    }

    static void compareBlocks(const HostImage &ours, const cv::HOGDescriptor &peer,
                              const cv::Mat &picture)
    {
        std::vector<float> theirs;
        peer.compute(picture, theirs);
        const int length = 4 * peer.nbins;
        // The two angles' errors move a share of each vote. Where one edge fills a block, clipping
        // at 0.2 and normalising again magnify that five times. The manual promises 0.002 at most.
        const double tolerance = std::min(5 * (kAngleErrors * peer.nbins + kMagnitudeError), 0.002);
        int different = 0;
        for (int block = 0; block < ours.width * ours.height; block++) {
            const int x = block / ours.height;
            const int y = block % ours.height;
            bool close = true;
            for (int index = 0; index < length; index++) {
                close &= std::abs(reference::floatAt(ours, x * length + index, y) -
                                  theirs.at(block * length + index)) <= tolerance;
            }
            different += !close;
        }
        // No block of these pictures reaches the last columns, where OpenCV breaks ties otherwise.
        EXPECT_EQ(different, 0);
    }
};

TEST_P(OpenCvHog, GradientAndBlocksAgree)
{
    const cv::Mat colour = photo("fruits.jpg")(cv::Rect(100, 100, 301, 203)).clone();
    cv::Mat grey;
    cv::cvtColor(colour, grey, cv::COLOR_BGR2GRAY);
    for (const hog::Settings &settings :
         {hog::Settings{}, {18, true, true, 4}, {2, false, false, 5}, {64, false, false, 16}}) {
        compare(grey, settings);
        compare(colour, settings);
    }
}

TEST_P(OpenCvHog, WholePhotographsAgree)
{
    for (const char *name : {"fruits.jpg", "baboon.jpg", "building.jpg"})
        compare(photo(name), {});
}

ON_EVERY_PATH(OpenCvHog);

} // namespace
} // namespace clvideo::test
