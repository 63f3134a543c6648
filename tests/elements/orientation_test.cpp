// SPDX-License-Identifier: LGPL-2.1-or-later
// These tests check how long an image-orientation tag lasts, and who gets to see it. The directions
// that the tags stand for are checked against Pillow, in commands/test_orientation.py.
#include "support/fixture.h"

namespace clvideo::test {
namespace {

const std::string kCaps = videoCaps("GRAY8", 8, 4);

// A tag list may lack the orientation.
void sendTags(Harness &harness, GstTagScope scope, const char *orientation)
{
    GstTagList *tags = gst_tag_list_new(GST_TAG_TITLE, "kept", nullptr);
    if (orientation)
        gst_tag_list_add(tags, GST_TAG_MERGE_APPEND, GST_TAG_IMAGE_ORIENTATION, orientation,
                         nullptr);
    gst_tag_list_set_scope(tags, scope);
    gst_harness_push_event(harness.get(), gst_event_new_tag(tags));
}

void startStream(Harness &harness, const char *id)
{
    gst_harness_push_event(harness.get(), gst_event_new_stream_start(id));
    harness.setInput(kCaps);
}

// Returns the orientation in the last tag event that went downstream, which is empty if it had
// none.
std::string tagDownstream(Harness &harness)
{
    std::string text = "no event";
    while (const Ref<GstEvent> event{gst_harness_try_pull_event(harness.get())}) {
        if (GST_EVENT_TYPE(event.get()) != GST_EVENT_TAG)
            continue;
        GstTagList *tags = nullptr;
        gst_event_parse_tag(event.get(), &tags);
        EXPECT_EQ(gst_tag_list_get_tag_size(tags, GST_TAG_TITLE), 1U);
        const gchar *orientation = "";
        gst_tag_list_peek_string_index(tags, GST_TAG_IMAGE_ORIENTATION, 0, &orientation);
        text = orientation;
    }
    return text;
}

class OrientationTag : public ElementTest {
protected:
    std::vector<uint8_t> output(Harness &harness) const
    {
        return Mapping(harness.process(again(frame)).get()).bytes();
    }

    std::vector<uint8_t> turned(const std::string &direction) const
    {
        Harness harness(ours + direction, kCaps, "video/x-raw");
        return output(harness);
    }

    const std::string ours = "clconvertscale backend=cpu video-direction=";
    const Ref<GstBuffer> frame = noise(kCaps);
};

TEST_F(OrientationTag, LastsUntilAnotherStreamStarts)
{
    Harness harness(ours + "auto", kCaps, "video/x-raw");
    startStream(harness, "first");
    sendTags(harness, GST_TAG_SCOPE_STREAM, "rotate-90");
    EXPECT_EQ(output(harness), turned("90r"));
    EXPECT_EQ(tagDownstream(harness), "");
    startStream(harness, "first");
    EXPECT_EQ(output(harness), turned("90r"));
    startStream(harness, "second");
    EXPECT_EQ(output(harness), turned("identity"));
}

TEST_F(OrientationTag, IsReplacedByTheNextListOfItsScope)
{
    Harness harness(ours + "auto", kCaps, "video/x-raw");
    for (const auto &[scope, tag, direction] :
         std::vector<std::tuple<GstTagScope, const char *, const char *>>{
             {GST_TAG_SCOPE_GLOBAL, "rotate-90", "90r"},
             {GST_TAG_SCOPE_GLOBAL, nullptr, "identity"},
             {GST_TAG_SCOPE_STREAM, "rotate-180", "180"},
             {GST_TAG_SCOPE_GLOBAL, "rotate-270", "180"},
             {GST_TAG_SCOPE_STREAM, nullptr, "90l"}}) {
        sendTags(harness, scope, tag);
        EXPECT_EQ(output(harness), turned(direction)) << direction;
    }
}

#if GST_CHECK_VERSION(1, 28, 0)
TEST_F(OrientationTag, LastsAsInVideoflip)
{
    Harness harness(ours + "auto", kCaps, "video/x-raw");
    Harness stock("videoflip video-direction=auto", kCaps, "video/x-raw");
    constexpr std::array<const char *, 5> kTags = {nullptr, "rotate-0", "rotate-90",
                                                   "flip-rotate-90", "flip-rotate-270"};
    for (int step = 0; step < 200; step++) {
        const char *id =
            step == 0 || random.between(0, 4) == 0 ? random.pick(std::array{"a", "b"}) : nullptr;
        const GstTagScope scope = random.coin() ? GST_TAG_SCOPE_GLOBAL : GST_TAG_SCOPE_STREAM;
        const char *tag = random.pick(kTags);
        for (Harness *each : {&harness, &stock}) {
            if (id)
                startStream(*each, id);
            else
                sendTags(*each, scope, tag);
        }
        ASSERT_EQ(output(harness), output(stock)) << "in step " << step;
    }
}
#endif

TEST_F(OrientationTag, GoesDownstreamOnlyWhileItIsNotFollowed)
{
    Harness harness(ours + "identity", kCaps, "video/x-raw");
    sendTags(harness, GST_TAG_SCOPE_STREAM, "rotate-90");
    EXPECT_EQ(output(harness), turned("identity"));
    EXPECT_EQ(tagDownstream(harness), "rotate-90");

    harness.set("video-direction", "auto");
    EXPECT_EQ(output(harness), turned("90r"));
    EXPECT_EQ(tagDownstream(harness), "rotate-0");
    EXPECT_EQ(output(harness), turned("90r"));
    EXPECT_EQ(tagDownstream(harness), "no event");

    harness.set("video-direction", "identity");
    EXPECT_EQ(output(harness), turned("identity"));
    EXPECT_EQ(tagDownstream(harness), "rotate-90");
}

TEST_F(OrientationTag, TurnsThePictureOnceInTwoElements)
{
    Harness harness(ours + "identity name=it ! " + ours + "auto", kCaps, "video/x-raw");
    sendTags(harness, GST_TAG_SCOPE_GLOBAL, "rotate-90");
    for (const char *direction : {"identity", "auto", "identity"}) {
        harness.set("video-direction", direction);
        EXPECT_EQ(output(harness), turned("90r")) << direction;
    }
}

// The tag comes after the caps, so the first caps are for a picture that is not turned.
TEST_F(OrientationTag, DecidesThePixelsShapeUnderAFixedSize)
{
    Harness harness(ours + "auto", kCaps, "video/x-raw,width=4,height=8");
    sendTags(harness, GST_TAG_SCOPE_STREAM, "rotate-90");
    EXPECT_EQ(output(harness), turned("90r"));
}

} // namespace
} // namespace clvideo::test
