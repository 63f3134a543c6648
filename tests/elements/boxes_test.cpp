// SPDX-License-Identifier: LGPL-2.1-or-later
// The boxes that analyzers draw must reach the viewer, and no element that analyses the pixels.
#include "overlay/sketch.h"
#include "support/fixture.h"
#include "support/matches.h"

namespace clvideo::test {
namespace {

using Bytes = std::vector<uint8_t>;

class Boxes : public PathTest {
protected:
    static std::string detector(const std::string &more = "")
    {
        return on("clhogdetect min-height=64 max-height=64 threshold=-100 max-detections=2 " +
                  more);
    }

    static std::string matcher(const std::string &more = "")
    {
        return on("cltemplatematch method=sqdiff max-matches=5 template=" +
                  std::string(g_getenv("CLVIDEO_TEST_DATA")) + "/templates/grey.png " + more);
    }

    static Ref<GstElement> named(const Harness &harness, const char *name)
    {
        return Ref<GstElement>(gst_bin_get_by_name(GST_BIN(harness.get()->element), name));
    }

    // This waits for the output, which may pass a queue.
    Ref<GstBuffer> process(Harness &harness) const
    {
        EXPECT_EQ(harness.push(again(frame)), GST_FLOW_OK);
        return Ref<GstBuffer>(gst_harness_pull(harness.get()));
    }

    // The element under test is named "it".
    Ref<GstBuffer> process(const std::string &chain, const std::string &out) const
    {
        Harness harness(chain, caps, out);
        Ref<GstBuffer> result = process(harness);
        expectFrames(harness, 1);
        return result;
    }

    // Returns what the element named "it" has made of the frame: its message, or else its output.
    Bytes resultOf(const std::string &chain) const
    {
        Harness harness(chain, caps, "ANY");
        const Ref<GstBuffer> out = process(harness);
        expectFrames(harness, 1);
        for (const Ref<GstMessage> &message : harness.messages().pop(GST_MESSAGE_ELEMENT)) {
            if (GST_MESSAGE_SRC(message.get()) != GST_OBJECT(harness.element()))
                continue;
            const std::string text =
                Ref<gchar>(gst_structure_to_string(gst_message_get_structure(message.get()))).get();
            return {text.begin(), text.end()};
        }
        return Mapping(out.get()).bytes();
    }

    // Returns the pixels of a frame in RGB, with a box drawn for each of its regions of interest.
    static Bytes withBoxes(const Ref<GstBuffer> &clean, const std::string &cleanCaps, size_t count)
    {
        detection::Detections boxes;
        gpointer state = nullptr;
        while (GstMeta *meta = gst_buffer_iterate_meta_filtered(
                   clean.get(), &state, GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE)) {
            const auto &region = *reinterpret_cast<GstVideoRegionOfInterestMeta *>(meta);
            const auto whole = [](guint value) { return static_cast<int>(value); };
            boxes.push_back(
                {"", {whole(region.x), whole(region.y), whole(region.w), whole(region.h)}});
        }
        EXPECT_EQ(boxes.size(), count);
        const Ref<GstBuffer> copy(gst_buffer_copy_deep(clean.get()));
        const Mapping pixels(copy.get(), GST_MAP_WRITE);
        overlay::drawBoxes(pixels.image(cleanCaps), {findFormat("RGB"), {{}, true}}, boxes);
        return pixels.bytes();
    }

    static Bytes bytesOf(const Ref<GstBuffer> &buffer) { return Mapping(buffer.get()).bytes(); }

    const std::string caps = videoCaps("RGB", 64, 80);
    const Ref<GstBuffer> frame = noise(caps);
};

ON_EVERY_PATH(Boxes);

TEST_P(Boxes, SpoilNoElementsResultsUnlessTheUserAsksForThem)
{
    for (const std::string &reader :
         {on("cltensor name=it width=64 height=80"), on("clhoggrad name=it"), detector("name=it"),
          matcher("name=it max-matches=0")}) {
        for (const auto first : {detector, matcher}) {
            SCOPED_TRACE(first("") + " ! " + reader);
            const Bytes clean = resultOf(first("display=false") + " ! " + reader);
            EXPECT_TRUE(resultOf(first("") + " ! " + reader) == clean);
            EXPECT_FALSE(resultOf(first("display=true") + " ! " + reader) == clean);
        }
    }
}

TEST_P(Boxes, SpoilNothingAcrossOtherElements)
{
    const std::string tensor = on(" ! cltensor name=it width=64 height=80");
    std::vector<std::string> links = {"queue",
                                      caps,
                                      "( identity ! queue )",
                                      "videoconvert ! video/x-raw,format=BGR",
                                      "clconvertscale backend=cpu video-direction=90r",
                                      "tee name=t t. ! fakesink async=false t.",
                                      matcher("display=false"),
                                      matcher("display=true"),
                                      "cltemplatematch backend=cpu"};
    // Some rigs have only the base plugins.
    if (gst_registry_check_feature_version(gst_registry_get(), "videoflip", 1, 0, 0))
        links.emplace_back("videoflip method=horizontal-flip");
    for (const std::string &between : links) {
        const std::string rest = std::string(" ! ").append(between).append(tensor);
        EXPECT_TRUE(resultOf(detector() + rest) == resultOf(detector("display=false") + rest))
            << between;
    }
}

#if GST_CHECK_VERSION(1, 22, 0)
// These borders only shift the picture, so both scalers give the same pixels.
TEST_P(Boxes, FollowThePictureBetweenTheBordersOfVideoscale)
{
    const std::string wide = videoCaps("RGB", 104, 80, ",pixel-aspect-ratio=1/1");
    const auto output = [&](const std::string &scaler) {
        return bytesOf(
            process(matcher("name=it") + " ! " + scaler + " ! " + wide + " ! " + detector(), wide));
    };
    EXPECT_TRUE(output("videoscale") == output("clconvertscale backend=cpu"));
}
#endif

TEST_P(Boxes, OfEveryAnalyzerReachTheSink)
{
    const std::string large = videoCaps("RGB", 128, 160);
    const std::string square = videoCaps("RGB", 160, 160, ",pixel-aspect-ratio=1/1");
    std::vector<std::pair<std::string, std::string>> links = {
        {"queue", caps},
        {"tee", caps},
        {"videoconvert ! video/x-raw,format=BGRx ! videoconvert ! video/x-raw,format=RGB", caps},
        {"videoconvert ! video/x-raw,format=Y444 ! clyuv2rgb backend=cpu ! " + caps, caps},
        {"clconvertscale backend=cpu crop=<2,3,60,72>", videoCaps("RGB", 60, 72)},
        {"clconvertscale backend=cpu video-direction=90r ! " + square, square},
        {"clconvertscale backend=cpu ! " + large, large}};
#if GST_CHECK_VERSION(1, 22, 0) // Earlier versions of videoscale may drop every meta.
    links.emplace_back("videoscale ! " + large, large);
#endif
    for (const auto &link : links) {
        SCOPED_TRACE(link.first);
        const std::string between = " ! " + link.first + " ! ";
        const auto output = [&](const std::string &first, const std::string &last) {
            return process(matcher("name=it " + first).append(between).append(last), link.second);
        };
        const auto expected = [&](const std::string &last, size_t count) {
            return withBoxes(output("display=false", last), link.second, count);
        };
        const Bytes both = expected(detector("display=false"), 7);
        EXPECT_TRUE(bytesOf(output("", detector())) == both);
        EXPECT_TRUE(bytesOf(output("", detector("display=true"))) == both);
        EXPECT_TRUE(bytesOf(output("", detector() + " ! " + matcher("display=false"))) == both);

        // These draw nothing of their own.
        const Bytes first = expected("identity", 5);
        for (const std::string &last :
             {detector("display=false"), detector("threshold=100"), on("cltemplatematch")})
            EXPECT_TRUE(bytesOf(output("", last)) == first) << last;
    }
}

// videocrop adds crop meta in this way, and leaves the other metas as they are.
TEST_P(Boxes, StayOnTheirObjectsWhenCropMetaMovesThePicture)
{
    const std::string first = matcher("name=it region=<8,4,48,64>");
    const Ref<GstBuffer> waiting = process(first + " ! tee name=t t. ! " + on("clhoggrad") +
                                               " ! fakesink async=false t. ! identity",
                                           caps);
    Ref<GstBuffer> cropped(gst_buffer_copy(waiting.get()));
    gst_buffer_add_video_meta(cropped.get(), GST_VIDEO_FRAME_FLAG_NONE, GST_VIDEO_FORMAT_RGB, 64,
                              80);
    addCropMeta(cropped, {8, 4, 48, 64});
    EXPECT_TRUE(bytesOf(cropped) == bytesOf(frame));

    Harness last(on("cltemplatematch"), videoCaps("RGB", 48, 64), "ANY");
    EXPECT_TRUE(bytesOf(last.process(std::move(cropped))) == withBoxes(waiting, caps, 5));
}

TEST_P(Boxes, AreDrawnOnlyOnce)
{
    Ref<GstBuffer> drawn = process(matcher("name=it") + " ! " + detector(), caps);
    gst_buffer_memset(drawn.get(), 0, 0, gst_buffer_get_size(drawn.get()));
    Harness later(on("cltemplatematch"), caps, caps);
    EXPECT_TRUE(bytesOf(later.process(std::move(drawn))) == Bytes(videoInfo(caps).size));
}

TEST_P(Boxes, FollowLinksThatChangeWhilePlaying)
{
    Harness harness(matcher("name=it") + " ! queue ! tee name=t ! identity", caps, caps);
    const Bytes boxed = bytesOf(process(harness));
    EXPECT_FALSE(boxed == bytesOf(frame));

    GstElement *branch = gst_parse_bin_from_description(
        "cltensor backend=cpu width=8 height=8 ! fakesink async=false", TRUE, nullptr);
    GstBin *bin = GST_BIN(harness.get()->element);
    gst_bin_add(bin, branch);
    ASSERT_TRUE(gst_element_sync_state_with_parent(branch));
    ASSERT_TRUE(gst_element_link(named(harness, "t").get(), branch));
    EXPECT_TRUE(bytesOf(process(harness)) == bytesOf(frame));

    // The queue answers this when the tee has passed the last frame to both branches.
    const Ref<GstQuery> drain(gst_query_new_drain());
    gst_pad_peer_query(harness.get()->srcpad, drain.get());
    gst_element_unlink(named(harness, "t").get(), branch);
    EXPECT_TRUE(bytesOf(process(harness)) == boxed);
    expectFrames(harness, 3);
}

TEST(MovedBoxes, AnOutlineKeepsItsTopEdgeAndABoxIsClipped)
{
    const detection::Detections boxes = {
        {"", {2, 4, 10, 6}, 1, detection::Outline{{7, 7}, 8, 2, 0.25}}, {"", {30, 0, 5, 5}}};
    // This doubles the size, and mirrors a picture that is then 20 wide.
    const detection::Detections moved =
        detection::moved(boxes, {-2, 0, 20, 0, 2, 0}, {0, 0, 20, 40});
    ASSERT_EQ(moved.size(), 1U);
    EXPECT_EQ(moved[0].box, (Rect{0, 8, 16, 12}));
    const detection::Outline outline = moved[0].outline.value_or(detection::Outline());
    EXPECT_DOUBLE_EQ(outline.center.x, 6);
    EXPECT_DOUBLE_EQ(outline.center.y, 14);
    EXPECT_DOUBLE_EQ(outline.width, 16);
    EXPECT_DOUBLE_EQ(outline.height, 4);
    EXPECT_DOUBLE_EQ(outline.angle, -0.25);
}

} // namespace
} // namespace clvideo::test
