// SPDX-License-Identifier: LGPL-2.1-or-later
#include "support/fixture.h"
#include "support/matches.h"

#if CLVIDEO_ANALYTICS
#include <gst/analytics/analytics.h>
#endif

namespace clvideo::test {
namespace {

using reference::Grey;
using reference::Pose;

constexpr int kWidth = 320;
constexpr int kHeight = 200;
// This is five times the step at which the search stops.
constexpr double kPixels = 0.1;
// This turn moves a typical pixel of these parts, 26 pixels from the centre, by almost as much.
constexpr double kDegrees = 0.2;

Grey sceneOf(const std::vector<Grey> &parts, const std::vector<Pose> &poses)
{
    Grey frame = reference::plainGrey(kWidth, kHeight, 90);
    for (size_t index = 0; index < parts.size(); index++)
        paste(frame, parts[index], poses[index]);
    return frame;
}

class Poses : public PathTest {};
ON_EVERY_PATH(Poses);

TEST_P(Poses, ThreeTaughtPartsHaveTheirOutlinesInEveryFrame)
{
    constexpr int kFrames = 6;
    const std::string caps = videoCaps("GRAY8", kWidth, kHeight);
    Harness harness(on("cltemplatematch method=pose"), caps, caps);
    const std::vector parts = {reference::washer(64, true), reference::bracket(64),
                               reference::lettering(64)};
    std::vector<Pose> poses = {{52, 60}, {156, 80}, {260, 100}};
    for (const Pose &pose : poses)
        EXPECT_TRUE(teach(harness.element(), "part",
                          {static_cast<int>(pose.x) - 32, static_cast<int>(pose.y) - 32, 64, 64}));

    for (int frame = 0; frame < kFrames; frame++) {
        const Ref<GstBuffer> out = harness.process(bufferOf(sceneOf(parts, poses)));
        const std::vector<Ref<GstMessage>> messages = harness.messages().pop(GST_MESSAGE_ELEMENT);
        ASSERT_EQ(messages.size(), frame == 0 ? 4U : 1U);
        const std::vector<Pose> hits =
            Report(gst_message_get_structure(messages.back().get())).poses();
        ASSERT_EQ(hits.size(), 3U) << frame;

        const Grey drawn{kWidth, kHeight, Mapping(out.get()).bytes()};
        for (size_t index = 0; index < hits.size(); index++) {
            Pose &pose = poses[index];
            EXPECT_LT(std::hypot(hits[index].x - pose.x, hits[index].y - pose.y), kPixels);
            EXPECT_NEAR(hits[index].angle, std::remainder(pose.angle, 360), kDegrees);
            EXPECT_EQ(hits[index].scale, 1);
            const auto isDrawn = [&](double x, double y) {
                const double cosine = std::cos(pose.angle * M_PI / 180);
                const double sine = std::sin(pose.angle * M_PI / 180);
                return drawn.at(static_cast<int>(pose.x + cosine * x - sine * y),
                                static_cast<int>(pose.y + sine * x + cosine * y)) == 255;
            };
            EXPECT_TRUE(isDrawn(31, 9) && isDrawn(-31, -20) && isDrawn(15, 31) && isDrawn(25, -31));
            EXPECT_TRUE(isDrawn(0, -16));
            EXPECT_FALSE(isDrawn(0, 16) || isDrawn(36, 0));
            pose = {pose.x + 1.3, pose.y + 7.7, pose.angle + (index == 1 ? -67 : 53)};
        }
    }
    expectFrames(harness, kFrames);
}

class PoseRegion : public ElementTest {};

TEST_F(PoseRegion, OnlyOneThatHoldsNoTurnOfThePartIsAWarning)
{
    const std::string caps = videoCaps("GRAY8", kWidth, kHeight);
    Harness harness("cltemplatematch backend=cpu method=pose display=false", caps, caps);
    const Grey part = reference::lettering(64);
    EXPECT_TRUE(teach(harness.element(), "part", {68, 84, 64, 32}));
    harness.process(bufferOf(sceneOf({part}, {{100, 100}})));

    // The region is narrower than the template, but holds it after a quarter turn.
    const Grey turned = sceneOf({part}, {{100, 100, 90}});
    harness.set("region", "<80,60,40,80>");
    const Ref<GstBuffer> out = harness.process(bufferOf(turned));
    EXPECT_NE(gst_buffer_get_video_region_of_interest_meta_id(out.get(), 0), nullptr);
    EXPECT_TRUE(harness.warnings().empty());

    harness.set("angle-range", "10");
    harness.process(bufferOf(turned));
    EXPECT_TRUE(oneMessage(harness.warnings(), {"smaller than every template", "40x80"}));
}

class PoseElement : public ElementTest {
protected:
    const std::string caps = videoCaps("GRAY8", kWidth, kHeight);
    const Grey part = reference::lettering(64);
    Harness harness{"cltemplatematch backend=cpu method=pose max-matches=0", caps, caps};

    Report search(const std::vector<Pose> &poses)
    {
        out = harness.process(bufferOf(sceneOf(std::vector(poses.size(), part), poses)));
        return takeReport(harness);
    }

    Ref<GstBuffer> out;
};

TEST_F(PoseElement, TheBoxIsUprightAndClippedToTheFrame)
{
    addTemplate(harness.element(), "text", *part.asTemplate());
    const Report hit = std::move(search({{42, 100, 45}}).entries().at(0));
    EXPECT_EQ(
        (std::array{hit.number("x"), hit.number("y"), hit.number("width"), hit.number("height")}),
        (std::array{0, 54, 88, 92}));
    const GstVideoRegionOfInterestMeta *region =
        gst_buffer_get_video_region_of_interest_meta_id(out.get(), 0);
    ASSERT_TRUE(region);
    EXPECT_EQ(region->w, 88U);
    EXPECT_NEAR(Report(static_cast<GstStructure *>(region->params->data)).real("angle"), 45,
                kDegrees / 2);
}

#if CLVIDEO_ANALYTICS && GST_CHECK_VERSION(1, 26, 0)
TEST_F(PoseElement, ADetectionHasTheUnturnedBoxAndAnAngleOfZeroToTwoPi)
{
    addTemplate(harness.element(), "text", *part.cut(0, 8, 64, 48).asTemplate());
    for (const auto &[degrees, radians] : {std::pair(45.0, M_PI / 4), {-45.0, 7 * M_PI / 4}}) {
        search({{60, 100, degrees}});
        GstAnalyticsRelationMeta *meta = gst_buffer_get_analytics_relation_meta(out.get());
        ASSERT_TRUE(meta);
        GstAnalyticsODMtd object;
        ASSERT_TRUE(gst_analytics_relation_meta_get_od_mtd(meta, 0, &object));
        Rect box;
        gfloat angle = 0;
        gst_analytics_od_mtd_get_oriented_location(&object, &box.x, &box.y, &box.width, &box.height,
                                                   &angle, nullptr);
        EXPECT_EQ(box, (Rect{28, 76, 64, 48}));
        EXPECT_NEAR(angle, radians, kDegrees * M_PI / 180);
    }
}
#endif

TEST_F(PoseElement, RangesAndMethodsChangeFromTheNextFrame)
{
    addTemplate(harness.element(), "text", *part.asTemplate());
    const std::vector<Pose> poses = {{50, 50, 0}, {150, 100, 100}, {260, 120, -10, 1.25}};
    EXPECT_EQ(search(poses).poses().size(), 2U);
    harness.set("scale-range", "0.3");
    EXPECT_EQ(search(poses).poses().size(), 3U);
    harness.set("angle-range", "0");
    EXPECT_EQ(search(poses).poses().size(), 1U);
    harness.set("thresholds", "<1.5>");
    EXPECT_EQ(search(poses).poses().size(), 0U);
    harness.set("thresholds", "<0.99>");
    harness.set("method", "ccoeff-normed");
    EXPECT_FALSE(search(poses).entries().at(0).has("angle"));
    harness.set("method", "pose");
    // This copy is exact, so what is left is under half of the search's last step.
    EXPECT_NEAR(search(poses).poses().at(0).x, 50, 0.01);
}

TEST_F(PoseElement, TheBestTemplateTakesAPartAtAnyAngle)
{
    const Grey notched = reference::washer(64, true);
    addTemplate(harness.element(), "plain", *reference::washer(64, false).asTemplate());
    addTemplate(harness.element(), "notched", *notched.asTemplate());
    const Grey frame = sceneOf({notched}, {{100, 100, 70}});
    harness.process(bufferOf(frame));
    EXPECT_EQ(takeReport(harness).entries().size(), 2U);
    harness.set("overlap-scope", "all");
    harness.process(bufferOf(frame));
    const std::vector<Report> hits = takeReport(harness).entries();
    ASSERT_EQ(hits.size(), 1U);
    EXPECT_EQ(hits[0].name(), "notched");
}

// A template of this size takes many times as long to prepare as a live stream waits.
TEST_F(PoseElement, ALiveStreamGoesOnWhileATemplateIsPrepared)
{
    const Grey large = reference::lettering(1024);
    const std::string largeCaps = videoCaps("GRAY8", large.width, large.height);
    Harness live("cltemplatematch backend=cpu method=pose display=false", largeCaps, largeCaps);
    live.setLive(true);
    const auto hits = [&] {
        live.process(bufferOf(large));
        return Report(
                   gst_message_get_structure(live.messages().pop(GST_MESSAGE_ELEMENT).back().get()))
            .entries()
            .size();
    };
    teach(live.element(), "taught", {0, 0, 1024, 1024});
    EXPECT_EQ(hits(), 0U);
    until([&] { return hits() == 1; });
    // The caller's own thread prepares this one.
    addTemplate(live.element(), "added", *large.cut(100, 100, 600, 600).asTemplate());
    EXPECT_EQ(hits(), 2U);
}

} // namespace
} // namespace clvideo::test
