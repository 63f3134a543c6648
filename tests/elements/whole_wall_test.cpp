// SPDX-License-Identifier: LGPL-2.1-or-later
// A wall with masks, boxes and captions must have the same bytes on every path.
#include "support/fixture.h"
#include "support/texts.h"

namespace clvideo::test {
namespace {

using WholeWall = PathTest;

std::vector<uint8_t> lastFrameOn(const std::string &backend)
{
    const auto camera = [](const char *pattern, const char *format, int width, int height) {
        return std::string(" videotestsrc num-buffers=3 pattern=") + pattern + " ! " +
               videoCaps(format, width, height) + " ! ";
    };
    const Pipeline pipeline(replaced(
        "clcompositor name=wall layout=grid BACKEND ! " + videoCaps("I420", 320, 240) +
            " ! cloverlay name=last masks=200,130,300,140,250,230 BACKEND ! fakesink name=sink" +
            camera("smpte75", "I420", 320, 240) + "identity name=boxed ! wall." +
            camera("circular", "NV12", 640, 480) +
            "identity name=hidden ! cloverlay hide-labels=person boxes=false BACKEND ! wall." +
            camera("spokes", "YUY2", 200, 100) + "wall." + camera("gamut", "BGRx", 90, 120) +
            "wall.",
        "BACKEND", "backend=" + backend));
    for (const char *name : {"boxed", "hidden"}) {
        pipeline.watch(name, [](GstBuffer *frame) {
            gst_buffer_add_video_region_of_interest_meta(frame, "person", 61, 83, 70, 131);
        });
    }
    std::vector<uint8_t> last = pipeline.playForLastBuffer("sink");
    for (const char *name : {"wall", "last"})
        EXPECT_EQ(pipeline.stats(name)[("frames-" + backend).c_str()], 3U) << name;
    return last;
}

TEST_P(WholeWall, HasTheBytesOfTheCpu)
{
    EXPECT_TRUE(lastFrameOn("opencl") == lastFrameOn("cpu"));
}

INSTANTIATE_TEST_SUITE_P(On, WholeWall, testing::Values(Path::Shared, Path::Discrete), pathName);

} // namespace
} // namespace clvideo::test
