// SPDX-License-Identifier: LGPL-2.1-or-later
// cltemplatematch must be a drop-in replacement for the stock templatematch, and method=pose must
// find in photographs what an exhaustive search finds.
#include "detection/outline.h"
#include "support/fixture.h"
#include "support/folder.h"
#include "support/matches.h"
#include "support/photo.h"

namespace clvideo::test {
namespace {

class StockMatch : public PathTest {};
ON_EVERY_PATH(StockMatch);

TEST_P(StockMatch, SamePositionAndScoreUnderItsSixMethods)
{
    cv::Mat photo = loadPhoto(std::string(g_getenv("CLVIDEO_TEST_PICTURES")) + "/fruits.jpg");
    cv::resize(photo, photo, {256, 240}, 0, 0, cv::INTER_AREA);
    const Folder folder;
    savePng(photo(cv::Rect(150, 100, 31, 24)), folder / "cut.png");
    cv::GaussianBlur(photo, photo, {3, 3}, 0);
    const std::string caps = capsOf(photo);

    for (int method = 0; method < 6; method++) {
        SCOPED_TRACE(method);
        const std::string properties =
            " method=" + std::to_string(method) + " template=" + folder / "cut.png";
        Harness stock("templatematch" + properties, caps, caps);
        Harness ours(on("cltemplatematch" + properties), caps, caps);
        stock.process(bufferOf(photo));
        ours.process(bufferOf(photo));

        const Report expected = takeReport(stock);
        const Report found = takeReport(ours);
        for (const char *field : {"x", "y", "width", "height"})
            EXPECT_EQ(found.number(field), expected.number(field)) << field;
        // The stock element works in single precision, on sums as large as 1e8.
        EXPECT_NEAR(found.result(), expected.result(), method % 2 ? 1e-5 : 50);
        EXPECT_EQ(ours.stats().text("backend"), onDevice() ? "opencl" : "cpu");
    }
}

cv::Mat loadSmallGrey(const std::string &name)
{
    cv::Mat grey;
    cv::cvtColor(loadPhoto(std::string(g_getenv("CLVIDEO_TEST_PICTURES")) + "/" + name), grey,
                 cv::COLOR_BGR2GRAY);
    cv::resize(grey, grey, {320, 240}, 0, 0, cv::INTER_AREA);
    return grey;
}

class PosesInPhotographs : public PathTest {
protected:
    // Each hit of ccoeff-normed that is 0.05 over the default threshold needs one of pose. That may
    // be a better pose nearby, which has then dropped the upright one for their overlap.
    void expectAllUprightHits(const cv::Mat &frame, const cv::Mat &part)
    {
        savePng(part, folder / "part.png");
        const std::string caps = capsOf(frame);
        const std::string element = "cltemplatematch max-matches=0 template=" + folder / "part.png";
        Harness exhaustive(element + " backend=cpu method=ccoeff-normed threshold=0.75", caps,
                           caps);
        Harness posed(on(element + " method=pose"), caps, caps);
        exhaustive.process(bufferOf(frame));
        posed.process(bufferOf(frame));
        EXPECT_EQ(posed.stats().text("backend"), onDevice() ? "opencl" : "cpu");

        const std::vector<Report> hits = takeReport(posed).entries();
        const std::vector<Report> uprights = takeReport(exhaustive).entries();
        EXPECT_FALSE(uprights.empty());
        for (const Report &upright : uprights) {
            const detection::Outline box = detection::Outline::of(
                {upright.number("x"), upright.number("y"), part.cols, part.rows});
            const auto standsFor = [&](const Report &hit) {
                const detection::Outline outline{{hit.real("center-x"), hit.real("center-y")},
                                                 box.width,
                                                 box.height,
                                                 hit.real("angle") * M_PI / 180};
                // Two outlines may share 0.3, and the dropped pose lay a little off the box.
                return sharedFraction(box, outline) > 0.2 && hit.result() > upright.result() - 0.05;
            };
            EXPECT_TRUE(std::any_of(hits.begin(), hits.end(), standsFor))
                << upright.result() << " at " << box.center.x << ", " << box.center.y;
        }
    }

    const Folder folder;
};
ON_EVERY_PATH(PosesInPhotographs);

TEST_P(PosesInPhotographs, FindsACoveredPartThoughClutterLooksLikeACopyWhenSmall)
{
    cv::Mat photo = loadSmallGrey("smarties.png");
    savePng(photo(cv::Rect(200, 0, 72, 60)), folder / "part.png");
    photo(cv::Rect(200, 0, 24, 30)) = 150;
    const auto best = [&](const std::string &method) {
        Harness harness(on("cltemplatematch template=" + folder / "part.png" + " method=" + method),
                        capsOf(photo), capsOf(photo));
        harness.process(bufferOf(photo));
        EXPECT_EQ(harness.stats().text("backend"), onDevice() ? "opencl" : "cpu");
        return takeReport(harness).entries().at(0).result();
    };
    EXPECT_GT(best("pose"), best("ccoeff-normed") - 0.05);
}

TEST_P(PosesInPhotographs, FindsSharpBlurredAndCoveredPartsAsCcoeffNormedDoes)
{
    for (const char *name : {"fruits.jpg", "home.jpg", "smarties.png", "messi5.jpg"}) {
        SCOPED_TRACE(name);
        const cv::Mat photo = loadSmallGrey(name);
        const cv::Rect place(140, 100, 72, 60);
        const cv::Mat part = photo(place);
        expectAllUprightHits(photo, part);

        cv::Mat blurred;
        cv::GaussianBlur(photo, blurred, {}, 2);
        expectAllUprightHits(blurred, part);

        cv::Mat covered = photo.clone();
        covered(place).colRange(0, place.width / 4) = cv::mean(part);
        expectAllUprightHits(covered, part);
    }
}

} // namespace
} // namespace clvideo::test
