// SPDX-License-Identifier: LGPL-2.1-or-later
#include "metas/detection_metas.h"

#include "metas/found_objects.h"

#include <gst/video/video.h>
#if CLVIDEO_ANALYTICS
#include <gst/analytics/analytics.h>
#endif

#include <algorithm>
#include <cmath>

namespace clvideo {
namespace {

// Language bindings can fetch a region only by its id, so new ids follow the highest in use.
guint nextRegionId(GstBuffer *frame)
{
    gint highest = -1;
    forEachRegion(frame, [&](const auto &region) { highest = std::max(highest, region.id); });
    return static_cast<guint>(highest) + 1;
}

#if CLVIDEO_ANALYTICS
void addObject(GstAnalyticsRelationMeta *meta, const detection::Detection &found)
{
    const GQuark type = g_quark_from_string(found.label.c_str());
    GstAnalyticsODMtd entry;
#if GST_CHECK_VERSION(1, 26, 0)
    if (const std::optional<detection::Outline> &outline = found.outline) {
        // GStreamer takes the box before it is turned about its centre, and an angle of 0 to 2 pi.
        const double angle = outline->angle + (outline->angle < 0 ? 2 * kPi : 0);
        const auto whole = [](double value) { return static_cast<gint>(std::lround(value)); };
        gst_analytics_relation_meta_add_oriented_od_mtd(
            meta, type, whole(outline->center.x - outline->width / 2),
            whole(outline->center.y - outline->height / 2), whole(outline->width),
            whole(outline->height), static_cast<gfloat>(angle), found.confidence, &entry);
        return;
    }
#endif
    const Rect &box = found.box;
    gst_analytics_relation_meta_add_od_mtd(meta, type, box.x, box.y, box.width, box.height,
                                           found.confidence, &entry);
}

void addAnalytics(GstBuffer *frame, const detection::Detections &detections)
{
    const size_t count = std::min(detections.size(), kMaxAnalyticsDetections);

    GstAnalyticsRelationMeta *meta = gst_buffer_get_analytics_relation_meta(frame);
    if (!meta) {
        GstAnalyticsRelationMetaInitParams room{count, count * 64};
        meta = gst_buffer_add_analytics_relation_meta_full(frame, &room);
    }
    for (size_t index = 0; index < count; index++)
        addObject(meta, detections[index]);
}
#endif

} // namespace

bool addDetectionMetas(GstBuffer *frame, const Geometry &geometry,
                       const detection::Detections &detections,
                       const std::vector<Ref<GstStructure>> &parameters)
{
    guint id = nextRegionId(frame);
    for (size_t index = 0; index < detections.size(); index++) {
        const Rect &box = detections[index].box;
        GstVideoRegionOfInterestMeta *meta = gst_buffer_add_video_region_of_interest_meta(
            frame, detections[index].label.c_str(), box.x, box.y, box.width, box.height);
        meta->id = static_cast<gint>(id++);
        gst_video_region_of_interest_meta_add_param(meta,
                                                    gst_structure_copy(parameters[index].get()));
        addOrigin(*meta, geometry);
    }
#if CLVIDEO_ANALYTICS
    if (!detections.empty())
        addAnalytics(frame, detections);
    return detections.size() <= kMaxAnalyticsDetections;
#else
    return true;
#endif
}

} // namespace clvideo
