// SPDX-License-Identifier: LGPL-2.1-or-later
// These tests check that a frame stays on the device between our elements.
#include "support/fixture.h"
#include "support/matches.h"

#include <cstring>

namespace clvideo::test {
namespace {

constexpr guint64 kFrames = 12;
// Each of two elements reads back three frames in its self-check.
constexpr guint64 kSelfCheckReads = 6;

class Resident : public PathTest {
protected:
    using Counts = std::array<guint64, 3>;

    static Counts transfers(const Pipeline &pipeline, const char *name)
    {
        const Stats stats = pipeline.stats(name);
        EXPECT_EQ(stats["frames-opencl"], kFrames) << name;
        return {stats["uploads"], stats["downloads"], stats["host-copies"]};
    }

    // The chain ends in a fakesink named "sink". Each BACKEND is replaced by the backend setting.
    static std::string chain(std::string description, const std::string &backend)
    {
        for (size_t at = 0; (at = description.find("BACKEND")) != std::string::npos;)
            description.replace(at, std::strlen("BACKEND"), "backend=" + backend);
        return "videotestsrc pattern=zone-plate kx2=20 ky2=20 kt=1 num-buffers=" +
               std::to_string(kFrames) + " ! " + description + " ! fakesink name=sink";
    }

    // Only the last frame is mapped.
    static void expectResident(const std::string &description, guint64 firstDownloads = 0,
                               guint64 moreChecks = 0, guint64 otherReads = 0)
    {
        const Pipeline pipeline(chain(description, "opencl"));
        const std::vector<uint8_t> last = pipeline.playForLastBuffer("sink");
        const guint64 each = discrete() ? 1 : 0;
        EXPECT_EQ(transfers(pipeline, "first"), (Counts{each * kFrames, each * firstDownloads, 0}));
        EXPECT_EQ(transfers(pipeline, "second"), (Counts{0, each, 0}));
        EXPECT_EQ(pipeline.stats("second").text("import-route"), "pool");
        EXPECT_EQ(static_cast<guint64>(driver().reads),
                  each * (kSelfCheckReads + moreChecks + 1 + firstDownloads) + otherReads);
        EXPECT_TRUE(last == Pipeline(chain(description, "cpu")).playForLastBuffer("sink"));
    }

    const std::string glyphs = "clhoggrad name=second BACKEND ! video/x-raw";
    const std::string yuv = videoCaps("NV12", 96, 64) + " ! clyuv2rgb name=first BACKEND";
};

TEST_P(Resident, ThroughTeeAndQueue)
{
    expectResident(yuv + " ! tee name=t ! queue ! fakesink t. ! queue ! " + glyphs);
}

TEST_P(Resident, ABranchThatMapsCostsOneDownloadAndNoUpload)
{
    expectResident(yuv + " ! tee name=t ! queue ! filesink location=/dev/null t. ! queue ! " +
                       glyphs,
                   kFrames);
}

TEST_P(Resident, FromBayer)
{
    // Its self-check has a fourth case, and three of them also read the samples for white balance.
    expectResident(bayerCaps("rggb", 96, 64) + " ! cldebayer name=first BACKEND ! " + glyphs, 0, 1,
                   3);
}

TEST_P(Resident, BlocksThatNobodyMapsStayOnTheDevice)
{
    const Pipeline pipeline(chain(
        yuv + " ! queue ! clhoggrad name=second BACKEND ! application/x-hog-blocks", "opencl"));
    EXPECT_EQ(pipeline.play(), "");
    EXPECT_EQ(transfers(pipeline, "first"), (Counts{discrete() ? kFrames : 0, 0, 0}));
    EXPECT_EQ(transfers(pipeline, "second"), (Counts{0, 0, 0}));
    EXPECT_EQ(static_cast<guint64>(driver().reads), discrete() ? kSelfCheckReads : 0);
}

TEST_P(Resident, ThroughAMatcherThatOnlyLooks)
{
    const Pipeline pipeline(chain(yuv +
                                      " ! tee name=t ! queue ! fakesink t. ! queue ! "
                                      "cltemplatematch name=matcher BACKEND display=false ! " +
                                      glyphs,
                                  "opencl"));
    const std::string caps = videoCaps("RGB", 8, 8);
    ASSERT_TRUE(addTemplate(pipeline.element("matcher").get(), "any", noise(caps).get(), caps));
    EXPECT_EQ(pipeline.play(), "");
    EXPECT_EQ(transfers(pipeline, "first"), (Counts{discrete() ? kFrames : 0, 0, 0}));
    EXPECT_EQ(transfers(pipeline, "matcher"), (Counts{0, 0, 0}));
    EXPECT_EQ(transfers(pipeline, "second"), (Counts{0, 0, 0}));
}

#if CLVIDEO_COMPOSITOR
TEST_P(Resident, ThroughAWallAndItsMasks)
{
    const std::string description =
        yuv +
        " ! tee name=t ! queue ! clcompositor name=wall BACKEND layout=grid t. ! queue ! wall. "
        "wall. ! cloverlay name=masks BACKEND masks=10,20,30,30";
    const Pipeline pipeline(chain(description, "opencl"));
    const std::vector<uint8_t> last = pipeline.playForLastBuffer("sink");
    const guint64 each = discrete() ? 1 : 0;
    EXPECT_EQ(transfers(pipeline, "first"), (Counts{each * kFrames, 0, 0}));
    // The last frame is fetched for the element whose pool holds it.
    const Counts wall = transfers(pipeline, "wall");
    const Counts masks = transfers(pipeline, "masks");
    EXPECT_EQ((Counts{wall[0] + masks[0], wall[1] + masks[1], wall[2] + masks[2]}),
              (Counts{0, each, 0}));
    EXPECT_TRUE(last == Pipeline(chain(description, "cpu")).playForLastBuffer("sink"));
}
#endif

INSTANTIATE_TEST_SUITE_P(On, Resident, testing::Values(Path::Shared, Path::Discrete), pathName);

} // namespace
} // namespace clvideo::test
