// SPDX-License-Identifier: LGPL-2.1-or-later
// When an element rejects caps, its warning must say what was requested and what it supports.
#include "support/fixture.h"

namespace clvideo::test {
namespace {

class Refusals : public ElementTest {
protected:
    // Returns the warnings for a stream that the element does not accept.
    std::vector<std::string> warningsFor(const std::string &element, const std::string &in,
                                         const std::string &out)
    {
        Harness harness(element + " backend=cpu", in, out);
        for (int frame = 0; frame < 2; frame++)
            EXPECT_EQ(harness.push(noise(100)), GST_FLOW_NOT_NEGOTIATED);
        EXPECT_EQ(harness.stats()["frames-cpu"], 0U);
        return harness.warnings();
    }
};

TEST_F(Refusals, OfAFrameThatIsTooWideNameTheLimit)
{
    for (const char *element : {"clyuv2rgb", "clhoggrad", "clhogdetect", "cltemplatematch"}) {
        EXPECT_TRUE(oneMessage(warningsFor(element, videoCaps("NV12", 16385, 2), "ANY"),
                               {"16385", "16384x16384"}));
    }
    EXPECT_TRUE(oneMessage(warningsFor("cldebayer", bayerCaps("rggb", 16385, 2), "ANY"),
                           {"16385", "16384x16384"}));
}

TEST_F(Refusals, OfAnOutputOfTwoGibibytesNameTheLimit)
{
    EXPECT_TRUE(oneMessage(
        warningsFor("clhoggrad", videoCaps("GRAY8", 16384, 16384), "application/x-hog-gradient"),
        {"asks for application/x-hog-gradient", "2 GiB"}));
    EXPECT_TRUE(oneMessage(
        warningsFor("cldebayer", bayerCaps("rggb", 16384, 16384), "video/x-raw,format=ARGB64"),
        {"ARGB64", "2 GiB"}));
}

TEST_F(Refusals, OfASizeOrAFormatSayWhatCanBeMade)
{
    const std::string in = videoCaps("NV12", 64, 48);
    EXPECT_TRUE(oneMessage(warningsFor("clyuv2rgb", in, "video/x-raw,width=320"),
                           {"width=(int)320", "can make video/x-raw", "width=(int)64"}));
    EXPECT_TRUE(
        oneMessage(warningsFor("clyuv2rgb", in, "video/x-raw,format=v308"), {"v308", "BGRx"}));
    EXPECT_TRUE(oneMessage(warningsFor("clyuv2rgb", videoCaps("RGB8P", 64, 48), "ANY"),
                           {"RGB8P", "The element takes", "UYVY"}));
}

TEST_F(Refusals, NameOnlyWhatDiffersWithBothValues)
{
    struct Case {
        const char *element;
        std::string in;
        const char *out;
        const char *asked;
        const char *offered;
    };
    const std::string nv12 = videoCaps("NV12", 64, 48);
    for (const Case &each : std::vector<Case>{
             {"clconvertscale", nv12, "video/x-raw,format=RGB,framerate=7/1",
              "video/x-raw, framerate=(fraction)7/1,", "video/x-raw, framerate=(fraction)30/1."},
             {"clyuv2rgb", nv12, "video/x-raw,width=64,height=50", "video/x-raw, height=(int)50,",
              "video/x-raw, height=(int)48."},
             {"clyuv2rgb", nv12, "video/x-raw,format=v308;video/x-raw,format=RGB,width=2,height=2",
              "video/x-raw, format=(string)v308,", "video/x-raw, format=(string){"},
             {"clconvertscale", nv12, "video/x-raw(memory:GLMemory),format=RGBA",
              "video/x-raw(memory:GLMemory),", "video/x-raw"},
             {"cltensor", nv12, "image/jpeg,width=64", "image/jpeg,", "other/tensor"},
             {"cldebayer", nv12, "ANY", "video/x-raw, format=(string)NV12.", "video/x-bayer"}}) {
        const std::vector<std::string> warnings = warningsFor(each.element, each.in, each.out);
        ASSERT_TRUE(oneMessage(warnings, {each.asked, each.offered}));
        // That is four lines of a terminal.
        EXPECT_LE(warnings[0].size(), 320U) << warnings[0];
    }
}

} // namespace
} // namespace clvideo::test
