// SPDX-License-Identifier: LGPL-2.1-or-later
// cltemplatematch must be a drop-in replacement for the stock templatematch.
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

} // namespace
} // namespace clvideo::test
