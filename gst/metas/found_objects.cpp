// SPDX-License-Identifier: LGPL-2.1-or-later
#include "metas/found_objects.h"

#include "base/compat.h"

#include <optional>

#if CLVIDEO_ANALYTICS
#include <gst/analytics/analytics.h>
#endif

#include <map>

namespace clvideo {
namespace {

using Region = GstVideoRegionOfInterestMeta;

// The origin is stale if an element has applied the crop meta since, which made the frame smaller.
std::optional<Rect> originOf(Region &region, GstBuffer *frame)
{
    const GstStructure *fields =
        gst_video_region_of_interest_meta_get_param(&region, kRegionOrigin);
    const GstVideoMeta *stored = fields ? gst_buffer_get_video_meta(frame) : nullptr;
    Rect origin;
    if (stored && gst_buffer_get_video_crop_meta(frame) &&
        gst_structure_get(fields, "x", G_TYPE_INT, &origin.x, "y", G_TYPE_INT, &origin.y,
                          "frame-width", G_TYPE_INT, &origin.width, "frame-height", G_TYPE_INT,
                          &origin.height, nullptr) &&
        origin.width == boundedPixels(stored->width) &&
        origin.height == boundedPixels(stored->height))
        return origin;
    return std::nullopt;
}

// The fields have no sign, but detectors store a box that starts before the frame all the same.
Rect plainBoxOf(const Region &region)
{
    return {static_cast<int>(region.x), static_cast<int>(region.y), boundedPixels(region.w),
            boundedPixels(region.h)};
}

Rect shifted(const Rect &box, const Rect &origin)
{
    const auto sum = [](int64_t first, int second) {
        return static_cast<int>(std::clamp<int64_t>(first + second, G_MININT / 2, G_MAXINT / 2));
    };
    return {sum(box.x, origin.x), sum(box.y, origin.y), box.width, box.height};
}

// Our analyzers and others' put a score into a parameter, each under its own name.
std::optional<double> scoreOf(const Region &region)
{
    for (const GList *param = region.params; param; param = param->next) {
        for (const char *name : {"confidence", "score", "result"}) {
            if (double score = 0;
                gst_structure_get_double(static_cast<GstStructure *>(param->data), name, &score))
                return score;
        }
    }
    return std::nullopt;
}

#if CLVIDEO_ANALYTICS
// A tracker may relate its entry to the detection in either direction.
std::map<guint, guint64> tracksIn(GstAnalyticsRelationMeta *meta)
{
    std::map<guint, guint64> tracks;
    gpointer state = nullptr;
    GstAnalyticsTrackingMtd entry;
    while (gst_analytics_relation_meta_iterate(meta, &state,
                                               gst_analytics_tracking_mtd_get_mtd_type(), &entry)) {
        guint64 track = 0;
        GstClockTime time = 0;
        gboolean lost = FALSE;
        gst_analytics_tracking_mtd_get_info(&entry, &track, &time, &time, &lost);
        for (guint id = 0; id < gst_analytics_relation_get_length(meta); id++) {
            if (gst_analytics_relation_meta_get_relation(meta, id, entry.id) ||
                gst_analytics_relation_meta_get_relation(meta, entry.id, id))
                tracks[id] = track;
        }
    }
    return tracks;
}
#endif

} // namespace

std::vector<FoundObject> detectionsIn([[maybe_unused]] GstBuffer *frame)
{
    std::vector<FoundObject> objects;
#if CLVIDEO_ANALYTICS
    GstAnalyticsRelationMeta *meta = gst_buffer_get_analytics_relation_meta(frame);
    if (!meta)
        return objects;
    const DetectionOrigins origins(frame);
    const std::map<guint, guint64> tracks = tracksIn(meta);
    gpointer state = nullptr;
    GstAnalyticsODMtd entry;
    while (gst_analytics_relation_meta_iterate(meta, &state, gst_analytics_od_mtd_get_mtd_type(),
                                               &entry)) {
        Rect box;
        gfloat confidence = 0;
        gst_analytics_od_mtd_get_location(&entry, &box.x, &box.y, &box.width, &box.height,
                                          &confidence);
        const GQuark label = gst_analytics_od_mtd_get_obj_type(&entry);
        FoundObject object{static_cast<int>(entry.id), label, origins.stored(box, box, label),
                           confidence};
        if (const auto track = tracks.find(entry.id); track != tracks.end())
            object.track = track->second;
#if GST_CHECK_VERSION(1, 26, 0)
        Rect own;
        gfloat angle = 0;
        gst_analytics_od_mtd_get_oriented_location(&entry, &own.x, &own.y, &own.width, &own.height,
                                                   &angle, &confidence);
        if (angle != 0 && std::isfinite(angle)) {
            object.turned = detection::Outline::of(origins.stored(own, box, label));
            object.turned->angle = angle;
        }
#endif
        objects.push_back(object);
    }
#endif
    return objects;
}

Rect boxOf(Region &region, GstBuffer *frame)
{
    return shifted(plainBoxOf(region), originOf(region, frame).value_or(Rect()));
}

void addOrigin(Region &region, const Geometry &frame)
{
    if (frame.picture.x == 0 && frame.picture.y == 0)
        return;
    gst_video_region_of_interest_meta_add_param(
        &region, gst_structure_new(kRegionOrigin, "x", G_TYPE_INT, frame.picture.x, "y", G_TYPE_INT,
                                   frame.picture.y, "frame-width", G_TYPE_INT, frame.width,
                                   "frame-height", G_TYPE_INT, frame.height, nullptr));
}

std::vector<FoundObject> regionsIn(GstBuffer *frame)
{
    std::vector<FoundObject> objects;
    forEachRegion(frame, [&](Region &region) {
        objects.push_back({region.id, region.roi_type, boxOf(region, frame), scoreOf(region)});
    });
    // GStreamer 1.14 lists the newest meta first, and so each copy of a buffer reverses the list.
    if (!compat::runsOnAtLeast(16)) {
        std::reverse(objects.begin(), objects.end());
        std::stable_sort(objects.begin(), objects.end(),
                         [](const FoundObject &a, const FoundObject &b) { return a.id < b.id; });
    }
    return objects;
}

std::vector<FoundObject> objectsIn(GstBuffer *frame)
{
    std::vector<FoundObject> objects = detectionsIn(frame);
    return objects.empty() ? regionsIn(frame) : std::move(objects);
}

DetectionOrigins::DetectionOrigins(GstBuffer *frame)
{
    forEachRegion(frame, [&](Region &region) {
        const std::optional<Rect> origin = originOf(region, frame);
        if (!origin)
            return;
        const GstStructure *match = gst_video_region_of_interest_meta_get_param(&region, "match");
        twins_.push_back({plainBoxOf(region), region.roi_type,
                          match && gst_structure_has_field(match, "angle"), *origin});
    });
}

Rect DetectionOrigins::stored(const Rect &box, const Rect &upright, GQuark label) const
{
    const auto twin = std::find_if(twins_.begin(), twins_.end(), [&](const Twin &each) {
        return each.label == label && (each.turned || each.box == upright);
    });
    return twin == twins_.end() ? box : shifted(box, twin->origin);
}

} // namespace clvideo
