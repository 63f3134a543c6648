// SPDX-License-Identifier: LGPL-2.1-or-later
// These tests check that metas follow clconvertscale's picture, and that navigation leads back.
#include "support/fixture.h"

#if CLVIDEO_ANALYTICS
#include <gst/analytics/analytics.h>
#endif

namespace clvideo::test {
namespace {

using Box = std::array<int, 4>;

// The point (x, y) of the input goes to (2 (40 - y), 2 (x - 20)).
constexpr const char *kCropAndTurn = "crop=\"<20,10,40,30>\" video-direction=90r";

class ScaleMetas : public ElementTest {
protected:
    static GstVideoRegionOfInterestMeta *addRegion(const Ref<GstBuffer> &buffer, int id, Box box)
    {
        GstVideoRegionOfInterestMeta *region = gst_buffer_add_video_region_of_interest_meta(
            buffer.get(), "face", box[0], box[1], box[2], box[3]);
        region->id = id;
        return region;
    }

    // Our analyzers mark their regions so, if the frame has crop meta.
    static void setOrigin(GstVideoRegionOfInterestMeta *region, int x, int y)
    {
        gst_video_region_of_interest_meta_add_param(
            region, gst_structure_new("clvideo-origin", "x", G_TYPE_INT, x, "y", G_TYPE_INT, y,
                                      "frame-width", G_TYPE_INT, 100, "frame-height", G_TYPE_INT,
                                      80, nullptr));
    }

    // Returns an empty box if there is no such region.
    static Box regionOf(const Ref<GstBuffer> &buffer, int id)
    {
        const auto *region = gst_buffer_get_video_region_of_interest_meta_id(buffer.get(), id);
        if (!region)
            return {};
        return {static_cast<int>(region->x), static_cast<int>(region->y),
                static_cast<int>(region->w), static_cast<int>(region->h)};
    }

    std::string element = "clconvertscale backend=cpu ";
    const std::string caps = videoCaps("GRAY8", 100, 80);
    const std::string turned = videoCaps("GRAY8", 60, 80);
    const std::string square = ",pixel-aspect-ratio=1/1";
};

TEST_F(ScaleMetas, ARegionFollowsTheLetterbox)
{
    const std::string hd = videoCaps("NV12", 1920, 1080);
    Harness harness(element, hd, videoCaps("RGB", 640, 640, square));
    Ref<GstBuffer> in = noise(hd);
    GstVideoRegionOfInterestMeta *region = addRegion(in, 7, {960, 540, 192, 108});
    region->parent_id = 3;
    gst_video_region_of_interest_meta_add_param(region, gst_structure_new_empty("detail"));
    const Ref<GstBuffer> out = harness.process(std::move(in));
    ASSERT_EQ(regionOf(out, 7), (Box{320, 320, 64, 36}));
    region = gst_buffer_get_video_region_of_interest_meta_id(out.get(), 7);
    EXPECT_EQ(region->parent_id, 3);
    EXPECT_STREQ(g_quark_to_string(region->roi_type), "face");
    EXPECT_NE(gst_video_region_of_interest_meta_get_param(region, "detail"), nullptr);
    EXPECT_EQ(gst_buffer_get_n_meta(out.get(), GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE), 1U);
}

TEST_F(ScaleMetas, RegionsAreTurnedClippedOrDropped)
{
    Harness harness(element + kCropAndTurn, caps, turned);
    Ref<GstBuffer> in = noise(caps);
    addRegion(in, 0, {25, 12, 10, 4});
    addRegion(in, 1, {50, 30, 50, 50});
    addRegion(in, 2, {0, 0, 20, 80});
    const Ref<GstBuffer> out = harness.process(std::move(in));
    EXPECT_EQ(regionOf(out, 0), (Box{48, 10, 8, 20}));
    EXPECT_EQ(regionOf(out, 1), (Box{0, 60, 20, 20}));
    EXPECT_EQ(regionOf(out, 2), Box{});
}

TEST_F(ScaleMetas, MatchesCountFromThePicturesCorner)
{
    Harness harness(element, videoCaps("GRAY8", 40, 30), videoCaps("GRAY8", 80, 60));
    Ref<GstBuffer> in = noise(caps);
    gst_buffer_add_video_meta(in.get(), GST_VIDEO_FRAME_FLAG_NONE, GST_VIDEO_FORMAT_GRAY8, 100, 80);
    addCropMeta(in, {20, 10, 40, 30});
    addRegion(in, 0, {25, 12, 10, 4});
    setOrigin(addRegion(in, 1, {5, 2, 10, 4}), 20, 10);
    const Ref<GstBuffer> out = harness.process(std::move(in));
    EXPECT_EQ(regionOf(out, 0), (Box{10, 4, 20, 8}));
    EXPECT_EQ(regionOf(out, 1), (Box{10, 4, 20, 8}));
}

TEST_F(ScaleMetas, AnOverlayKeepsItsFeatureAndFollowsTheBorder)
{
    const std::string overlaid = "video/x-raw(meta:GstVideoOverlayComposition)";
    Harness harness(element, overlaid + ",format=GRAY8,width=100,height=80",
                    overlaid + ",width=50,height=50" + square);
    const Ref<GstBuffer> pixels = noise(64);
    gst_buffer_add_video_meta(pixels.get(), GST_VIDEO_FRAME_FLAG_NONE,
                              GST_VIDEO_OVERLAY_COMPOSITION_FORMAT_RGB, 4, 4);
    GstVideoOverlayRectangle *rectangle = gst_video_overlay_rectangle_new_raw(
        pixels.get(), 10, 20, 40, 8, GST_VIDEO_OVERLAY_FORMAT_FLAG_NONE);
    GstVideoOverlayComposition *composition = gst_video_overlay_composition_new(rectangle);
    Ref<GstBuffer> in = noise(caps);
    gst_buffer_add_video_overlay_composition_meta(in.get(), composition);
    gst_video_overlay_composition_unref(composition);
    gst_video_overlay_rectangle_unref(rectangle);

    const Ref<GstBuffer> out = harness.process(std::move(in));
    const auto *meta = gst_buffer_get_video_overlay_composition_meta(out.get());
    ASSERT_NE(meta, nullptr);
    gint x = 0;
    gint y = 0;
    guint width = 0;
    guint height = 0;
    gst_video_overlay_rectangle_get_render_rectangle(
        gst_video_overlay_composition_get_rectangle(meta->overlay, 0), &x, &y, &width, &height);
    EXPECT_EQ((std::tuple{x, y, width, height}), (std::tuple{5, 15, 20U, 4U}));
    EXPECT_FALSE(links("clconvertscale video-direction=90r", overlaid, "ANY"));
}

// This meta holds a point, and knows how to transform it.
struct PointMeta {
    GstMeta meta;
    int x;
    int y;

    static const GstMetaInfo *info()
    {
        static std::array<const gchar *, 3> tags{GST_META_TAG_VIDEO_STR,
                                                 GST_META_TAG_VIDEO_SIZE_STR};
        static const GstMetaInfo *const registered = gst_meta_register(
            gst_meta_api_type_register("PointMetaAPI", tags.data()), "PointMeta", sizeof(PointMeta),
            [](GstMeta *, gpointer, GstBuffer *) -> gboolean { return TRUE; }, nullptr, transform);
        return registered;
    }

    static void add(GstBuffer *buffer, int x, int y)
    {
        auto *point = reinterpret_cast<PointMeta *>(gst_buffer_add_meta(buffer, info(), nullptr));
        point->x = x;
        point->y = y;
    }

    static gboolean transform(GstBuffer *to, GstMeta *meta, GstBuffer * /*from*/, GQuark type,
                              gpointer data)
    {
        PointMeta point = *reinterpret_cast<PointMeta *>(meta);
        if (GST_VIDEO_META_TRANSFORM_IS_SCALE(type)) {
            const auto *scale = static_cast<GstVideoMetaTransform *>(data);
            point.x = point.x * scale->out_info->width / scale->in_info->width;
            point.y = point.y * scale->out_info->height / scale->in_info->height;
        }
#if GST_CHECK_VERSION(1, 28, 0)
        if (GST_VIDEO_META_TRANSFORM_IS_MATRIX(type)) {
            gst_video_meta_transform_matrix_point(static_cast<GstVideoMetaTransformMatrix *>(data),
                                                  &point.x, &point.y);
        }
#endif
        add(to, point.x, point.y);
        return TRUE;
    }
};

TEST_F(ScaleMetas, OtherMetasTransformThemselvesOrAreDropped)
{
    const auto moved = [&](const std::string &settings, const std::string &out) {
        Ref<GstBuffer> in = noise(caps);
        PointMeta::add(in.get(), 30, 16);
        const Ref<GstBuffer> result = Harness(element + settings, caps, out).process(std::move(in));
        const auto *point = reinterpret_cast<PointMeta *>(
            gst_buffer_get_meta(result.get(), PointMeta::info()->api));
        return point ? std::vector{point->x, point->y} : std::vector<int>{};
    };
    EXPECT_EQ(moved("", videoCaps("RGB", 100, 80)), (std::vector{30, 16}));
    EXPECT_EQ(moved("", videoCaps("RGB", 50, 40)), (std::vector{15, 8}));
    EXPECT_EQ(moved(kCropAndTurn, turned),
              (GST_CHECK_VERSION(1, 28, 0) ? std::vector{48, 20} : std::vector<int>{}));
}

#if CLVIDEO_ANALYTICS
TEST_F(ScaleMetas, DetectionsKeepTheirClassesOrLeaveWithThem)
{
    Harness harness(element + kCropAndTurn, caps, turned);
    Ref<GstBuffer> in = noise(caps);
    GstAnalyticsRelationMeta *meta = gst_buffer_add_analytics_relation_meta(in.get());
    for (const auto &[label, x] : {std::pair{"outside", 0}, {"inside", 25}}) {
        GstAnalyticsMtd box;
        GstAnalyticsMtd kind;
        gst_analytics_relation_meta_add_od_mtd(meta, g_quark_from_string(label), x, 12, 10, 4, 0.5F,
                                               &box);
        gst_analytics_relation_meta_add_one_cls_mtd(meta, 0.25F, g_quark_from_string(label), &kind);
        gst_analytics_relation_meta_set_relation(meta, GST_ANALYTICS_REL_TYPE_RELATE_TO, box.id,
                                                 kind.id);
    }

    const Ref<GstBuffer> out = harness.process(std::move(in));
    meta = gst_buffer_get_analytics_relation_meta(out.get());
    ASSERT_NE(meta, nullptr);
    ASSERT_EQ(gst_analytics_relation_get_length(meta), 2U);
    GstAnalyticsMtd entry;
    ASSERT_TRUE(gst_analytics_relation_meta_get_od_mtd(meta, 0, &entry));
    Rect box;
    gfloat confidence = 0;
    gst_analytics_od_mtd_get_location(&entry, &box.x, &box.y, &box.width, &box.height, &confidence);
    EXPECT_EQ(box, (Rect{48, 10, 8, 20}));
    EXPECT_EQ(confidence, 0.5F);
    ASSERT_TRUE(gst_analytics_relation_meta_get_direct_related(
        meta, 0, GST_ANALYTICS_REL_TYPE_RELATE_TO, gst_analytics_cls_mtd_get_mtd_type(), nullptr,
        &entry));
    EXPECT_STREQ(g_quark_to_string(gst_analytics_cls_mtd_get_quark(&entry, 0)), "inside");
}

#if GST_CHECK_VERSION(1, 26, 0)
TEST_F(ScaleMetas, ATurnedDetectionTurnsFurther)
{
    Harness harness(element + kCropAndTurn, caps, turned);
    Ref<GstBuffer> in = noise(caps);
    GstAnalyticsMtd entry;
    gst_analytics_relation_meta_add_oriented_od_mtd(
        gst_buffer_add_analytics_relation_meta(in.get()), 0, 35, 23, 10, 4, 0.5F, 1, &entry);
    const Ref<GstBuffer> out = harness.process(std::move(in));
    ASSERT_TRUE(gst_analytics_relation_meta_get_od_mtd(
        gst_buffer_get_analytics_relation_meta(out.get()), 0, &entry));
    Rect box;
    gfloat angle = 0;
    gfloat confidence = 0;
    gst_analytics_od_mtd_get_oriented_location(&entry, &box.x, &box.y, &box.width, &box.height,
                                               &angle, &confidence);
    EXPECT_EQ(box, (Rect{20, 36, 20, 8}));
    EXPECT_NEAR(angle, 0.5 + G_PI / 2, 1e-5);
}

class ScaleMasks : public ScaleMetas {
protected:
    // The mask has half the frame's resolution, and each of its values tells its place.
    Ref<GstBuffer> frameWithMask()
    {
        GstBuffer *mask = gst_buffer_new_allocate(nullptr, 20 * 10, nullptr);
        gst_buffer_add_video_meta(mask, GST_VIDEO_FRAME_FLAG_NONE, GST_VIDEO_FORMAT_GRAY8, 20, 10);
        for (int at = 0; at < 200; at++)
            gst_buffer_memset(mask, at, at, 1);
        Ref<GstBuffer> in = noise(caps);
        GstAnalyticsRelationMeta *meta = gst_buffer_add_analytics_relation_meta(in.get());
        std::array<guint, 2> regions{7, 199};
        GstAnalyticsMtd kind;
        GstAnalyticsMtd entry;
        gst_analytics_relation_meta_add_one_cls_mtd(meta, 1, g_quark_from_string("road"), &kind);
        gst_analytics_relation_meta_add_segmentation_mtd(meta, mask, GST_SEGMENTATION_TYPE_INSTANCE,
                                                         2, regions.data(), 10, 20, 40, 20, &entry);
        gst_analytics_relation_meta_set_relation(meta, GST_ANALYTICS_REL_TYPE_N_TO_N, entry.id,
                                                 kind.id);
        return in;
    }

    void expectMask(const std::string &settings, const std::string &outCaps, const Box &place,
                    guint width, guint height, const std::function<int(int, int)> &value)
    {
        const Ref<GstBuffer> out =
            Harness(element + settings, caps, outCaps).process(frameWithMask());
        GstAnalyticsRelationMeta *meta = gst_buffer_get_analytics_relation_meta(out.get());
        ASSERT_EQ(gst_analytics_relation_get_length(meta), 2U);
        gpointer state = nullptr;
        GstAnalyticsMtd entry;
        ASSERT_TRUE(gst_analytics_relation_meta_iterate(
            meta, &state, gst_analytics_segmentation_mtd_get_mtd_type(), &entry));
        EXPECT_EQ(gst_analytics_segmentation_mtd_get_region_id(&entry, 1), 199U);
        EXPECT_EQ(gst_analytics_relation_meta_get_relation(meta, entry.id, 1 - entry.id),
                  GST_ANALYTICS_REL_TYPE_N_TO_N);

        Box box{};
        const Ref<GstBuffer> mask(gst_analytics_segmentation_mtd_get_mask(
            &entry, &box[0], &box[1], reinterpret_cast<guint *>(&box[2]),
            reinterpret_cast<guint *>(&box[3])));
        EXPECT_EQ(box, place);
        const GstVideoMeta *layout = gst_buffer_get_video_meta(mask.get());
        ASSERT_EQ((std::pair{layout->width, layout->height}), (std::pair{width, height}));
        const Mapping bytes(mask.get());
        for (guint at = 0; at < width * height; at++) {
            ASSERT_EQ(bytes.data()[at / width * layout->stride[0] + at % width],
                      value(at % width, at / width))
                << at;
        }
    }
};

TEST_F(ScaleMasks, FollowTheScaleAndTheBorders)
{
    const auto same = [](int x, int y) { return 20 * y + x; };
    expectMask("", videoCaps("GRAY8", 50, 40), {5, 10, 20, 10}, 20, 10, same);
    expectMask("", videoCaps("GRAY8", 50, 60, square), {5, 20, 20, 10}, 20, 10, same);
}

TEST_F(ScaleMasks, AreCutAndTurned)
{
    expectMask(kCropAndTurn, turned, {0, 0, 40, 60}, 10, 15,
               [](int x, int y) { return 20 * (9 - x) + 5 + y; });
}

TEST_F(ScaleMasks, FollowAWarp)
{
    element = "clwarp backend=cpu ";
    expectMask("angle=180", caps, {50, 40, 40, 20}, 20, 10,
               [](int x, int y) { return 199 - 20 * y - x; });
}

TEST_F(ScaleMasks, LeaveWithTheirClasses)
{
    Harness harness(element + "crop=\"<60,0,40,20>\"", caps, "video/x-raw");
    const Ref<GstBuffer> out = harness.process(frameWithMask());
    EXPECT_EQ(gst_analytics_relation_get_length(gst_buffer_get_analytics_relation_meta(out.get())),
              0U);
}

TEST_F(ScaleMetas, ATurnedMatchCountsFromThePicturesCorner)
{
    Harness harness(element, videoCaps("GRAY8", 40, 30), videoCaps("GRAY8", 80, 60));
    Ref<GstBuffer> in = noise(caps);
    gst_buffer_add_video_meta(in.get(), GST_VIDEO_FRAME_FLAG_NONE, GST_VIDEO_FORMAT_GRAY8, 100, 80);
    addCropMeta(in, {20, 10, 40, 30});
    GstVideoRegionOfInterestMeta *region = addRegion(in, 0, {4, 3, 12, 10});
    gst_video_region_of_interest_meta_add_param(
        region, gst_structure_new("match", "angle", G_TYPE_DOUBLE, 28.6, nullptr));
    setOrigin(region, 20, 10);
    GstAnalyticsMtd entry;
    gst_analytics_relation_meta_add_oriented_od_mtd(
        gst_buffer_add_analytics_relation_meta(in.get()), region->roi_type, 5, 6, 10, 4, 0.5F, 1,
        &entry);
    const Ref<GstBuffer> out = harness.process(std::move(in));
    ASSERT_TRUE(gst_analytics_relation_meta_get_od_mtd(
        gst_buffer_get_analytics_relation_meta(out.get()), 0, &entry));
    Rect box;
    gfloat angle = 0;
    gst_analytics_od_mtd_get_oriented_location(&entry, &box.x, &box.y, &box.width, &box.height,
                                               &angle, nullptr);
    EXPECT_EQ(box, (Rect{10, 12, 20, 8}));
}
#endif
#endif

TEST_F(ScaleMetas, NavigationLeadsBackToTheInput)
{
    Harness harness(element + kCropAndTurn, caps, turned);
    harness.process(noise(caps));
    EXPECT_EQ(harness.pointUpstream(48, 21), std::pair(30.5, 16.0));
}

} // namespace
} // namespace clvideo::test
