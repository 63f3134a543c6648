// SPDX-License-Identifier: LGPL-2.1-or-later
#include "elements/match_report.h"

#include <gst/video/video.h>
#if CLVIDEO_ANALYTICS
#include <gst/analytics/analytics.h>
#endif

namespace clvideo {
namespace {

void setPlace(GstStructure *structure, const match::Hit &hit)
{
    gst_structure_set(structure, "x", G_TYPE_UINT, hit.x, "y", G_TYPE_UINT, hit.y, "width",
                      G_TYPE_UINT, hit.pattern->width, "height", G_TYPE_UINT, hit.pattern->height,
                      "result", G_TYPE_DOUBLE, hit.result, nullptr);
}

GstStructure *structureOf(const match::Hit &hit)
{
    GstStructure *structure =
        gst_structure_new("match", "template", G_TYPE_STRING, hit.pattern->name.c_str(), "index",
                          G_TYPE_UINT, hit.pattern->index, nullptr);
    setPlace(structure, hit);
    return structure;
}

// Language bindings can fetch a region only by its id, so new ids follow the highest in use.
guint nextRegionId(GstBuffer *frame)
{
    gint highest = -1;
    gpointer state = nullptr;
    while (const GstMeta *meta = gst_buffer_iterate_meta_filtered(
               frame, &state, GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE))
        highest =
            std::max(highest, reinterpret_cast<const GstVideoRegionOfInterestMeta *>(meta)->id);
    return static_cast<guint>(highest) + 1;
}

#if CLVIDEO_ANALYTICS
// From 0 to 1. Scores that have no scale give 1.
float confidenceOf(match::Method method, const match::Hit &hit)
{
    using match::Method;
    if (method == Method::Mismatch)
        return static_cast<float>(1 - hit.result / static_cast<double>(hit.pattern->count));
    const bool normed = method == Method::SqdiffNormed || method == Method::CcorrNormed ||
                        method == Method::CcoeffNormed;
    return normed ? static_cast<float>(std::max(hit.result, 0.0)) : 1;
}

void addDetections(GstBuffer *frame, match::Method method, const std::vector<match::Hit> &hits)
{
    // The meta holds a relation for each pair of its entries, so it grows with their square.
    constexpr size_t kMaxDetections = 1024;
    const size_t count = std::min(hits.size(), kMaxDetections);

    GstAnalyticsRelationMeta *meta = gst_buffer_get_analytics_relation_meta(frame);
    if (!meta) {
        GstAnalyticsRelationMetaInitParams room{count, count * 64};
        meta = gst_buffer_add_analytics_relation_meta_full(frame, &room);
    }
    for (size_t index = 0; index < count; index++) {
        const match::Hit &hit = hits[index];
        GstAnalyticsODMtd detection;
        gst_analytics_relation_meta_add_od_mtd(
            meta, g_quark_from_string(hit.pattern->name.c_str()), hit.x, hit.y, hit.pattern->width,
            hit.pattern->height, confidenceOf(method, hit), &detection);
    }
}
#endif

} // namespace

void postMatches(GstBaseTransform *element, GstBuffer *frame, const match::Findings &findings)
{
    const GstSegment *segment = &element->segment;
    const GstClockTime time = GST_BUFFER_PTS(frame);
    const bool timed = segment->format == GST_FORMAT_TIME && GST_CLOCK_TIME_IS_VALID(time);
    GstStructure *body = gst_structure_new(
        "template_match", "timestamp", G_TYPE_UINT64, time, "running-time", G_TYPE_UINT64,
        timed ? gst_segment_to_running_time(segment, GST_FORMAT_TIME, time) : GST_CLOCK_TIME_NONE,
        "stream-time", G_TYPE_UINT64,
        timed ? gst_segment_to_stream_time(segment, GST_FORMAT_TIME, time) : GST_CLOCK_TIME_NONE,
        "truncated", G_TYPE_BOOLEAN, gboolean{findings.truncated}, nullptr);
    if (!findings.hits.empty())
        setPlace(body, findings.hits.front());

    GValue matches = G_VALUE_INIT;
    g_value_init(&matches, GST_TYPE_ARRAY);
    for (const match::Hit &hit : findings.hits) {
        GValue entry = G_VALUE_INIT;
        g_value_take_boxed(g_value_init(&entry, GST_TYPE_STRUCTURE), structureOf(hit));
        gst_value_array_append_and_take_value(&matches, &entry);
    }
    gst_structure_take_value(body, "matches", &matches);
    gst_element_post_message(GST_ELEMENT(element),
                             gst_message_new_element(GST_OBJECT(element), body));
}

void addMatchMetas(GstBuffer *frame, [[maybe_unused]] match::Method method,
                   const std::vector<match::Hit> &hits)
{
    guint id = nextRegionId(frame);
    for (const match::Hit &hit : hits) {
        GstVideoRegionOfInterestMeta *meta = gst_buffer_add_video_region_of_interest_meta(
            frame, hit.pattern->name.c_str(), hit.x, hit.y, hit.pattern->width,
            hit.pattern->height);
        meta->id = static_cast<gint>(id++);
        gst_video_region_of_interest_meta_add_param(meta, structureOf(hit));
    }
#if CLVIDEO_ANALYTICS
    addDetections(frame, method, hits);
#endif
}

} // namespace clvideo
