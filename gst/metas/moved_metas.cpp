// SPDX-License-Identifier: LGPL-2.1-or-later
#include "metas/moved_metas.h"

#include "metas/found_objects.h"
#include "metas/metas.h"
#include "metas/moved_analytics.h"
#include "metas/waiting_boxes.h"

#include <gst/video/video.h>

#include <algorithm>
#include <cmath>

#include <map>
#include <set>

namespace clvideo {
namespace {

using Region = GstVideoRegionOfInterestMeta;

bool hasTag(GType api, const char *tag)
{
    return gst_meta_api_type_has_tag(api, g_quark_from_static_string(tag));
}

// Returns null if the region is out of sight.
Region *moveRegion(Region &region, GstBuffer *input, GstBuffer *output, const PictureMove &move)
{
    const std::optional<Rect> box = move.box(boxOf(region, input));
    if (!box)
        return nullptr;
    Region *moved = gst_buffer_add_video_region_of_interest_meta_id(
        output, region.roi_type, box->x, box->y, box->width, box->height);
    moved->id = region.id;
    moved->parent_id = region.parent_id;
    for (const GList *param = region.params; param; param = param->next) {
        const auto *fields = static_cast<const GstStructure *>(param->data);
        if (!gst_structure_has_name(fields, kRegionOrigin))
            gst_video_region_of_interest_meta_add_param(moved, gst_structure_copy(fields));
    }
    return moved;
}

// Returns a new id for each of the input's that the output has too. A negative id is none.
std::map<gint, gint> replacedIds(GstBuffer *input, GstBuffer *output)
{
    std::set<gint> taken;
    std::set<gint> own;
    forEachRegion(output, [&](const Region &region) { taken.insert(region.id); });
    forEachRegion(input, [&](const Region &region) { own.insert(region.id); });
    std::map<gint, gint> replaced;
    gint next = 0;
    for (const gint id : own) {
        if (id < 0 || taken.count(id) == 0)
            continue;
        while (taken.count(next) + own.count(next) != 0)
            next++;
        replaced[id] = next++;
    }
    return replaced;
}

// An overlay's pixels cannot be turned, so it follows only a crop and a change of size.
void moveOverlays(const GstVideoOverlayCompositionMeta &meta, GstBuffer *output,
                  const PictureMove &move)
{
    if (move.warp || !move.transform.orientation.isIdentity())
        return;
    const AffineMap map = move.transform.toInput().inverse();
    const auto whole = [](double value) {
        return static_cast<gint>(std::lround(std::clamp<double>(value, G_MININT, G_MAXINT)));
    };
    GstVideoOverlayComposition *moved = gst_video_overlay_composition_copy(meta.overlay);
    for (guint index = 0; index < gst_video_overlay_composition_n_rectangles(moved); index++) {
        GstVideoOverlayRectangle *each = gst_video_overlay_composition_get_rectangle(moved, index);
        gint x = 0;
        gint y = 0;
        guint width = 0;
        guint height = 0;
        gst_video_overlay_rectangle_get_render_rectangle(each, &x, &y, &width, &height);
        const auto [left, top] = map(x, y);
        gst_video_overlay_rectangle_set_render_rectangle(each, whole(left), whole(top),
                                                         std::max(whole(width * map.a), 1),
                                                         std::max(whole(height * map.e), 1));
    }
    gst_buffer_add_video_overlay_composition_meta(output, moved);
    gst_video_overlay_composition_unref(moved);
}

// The transforms read only the size from this.
GstVideoInfo infoOf(const Rect &frame)
{
    GstVideoInfo info;
    gst_video_info_set_format(&info, GST_VIDEO_FORMAT_GRAY8, frame.width, frame.height);
    return info;
}

// Asks the meta to transform itself. Before GStreamer 1.28, a meta can only be scaled.
void transformMeta(GstMeta *meta, GstBuffer *input, GstBuffer *output, const PictureMove &move)
{
    const auto apply = [&](GQuark type, gpointer data) {
        return meta->info->transform_func(output, meta, input, type, data);
    };
    const Transform &transform = move.transform;
    const bool sizeMatters =
        hasTag(meta->info->api, GST_META_TAG_VIDEO_SIZE_STR) || isAnalytics(meta->info->api);
    if (sizeMatters ? move.onlyScales() && transform.keepsSize()
                    : transform.orientation.isIdentity()) {
        GstMetaTransformCopy whole{FALSE, 0, static_cast<gsize>(-1)};
        apply(g_quark_from_static_string("gst-copy"), &whole);
        return;
    }

    GstVideoInfo in = infoOf(move.inFrame);
    GstVideoInfo out = infoOf(move.outFrame);
    GstVideoMetaTransform scale{&in, &out};
    if (move.onlyScales() && apply(gst_video_meta_transform_scale_get_quark(), &scale))
        return;
#if GST_CHECK_VERSION(1, 28, 0)
    // The matrix counts from the corners of the two rectangles.
    const Rect &from = transform.source;
    const Rect &to = transform.destination;
    const AffineMap map = Transform{{0, 0, from.width, from.height},
                                    {0, 0, to.width, to.height},
                                    transform.orientation}
                              .toInput()
                              .inverse();
    const auto real = [](double value) { return static_cast<gfloat>(value); };
    GstVideoMetaTransformMatrix matrix{&in,
                                       {from.x, from.y, from.width, from.height},
                                       &out,
                                       {to.x, to.y, to.width, to.height},
                                       {{real(map.a), real(map.b), real(map.c)},
                                        {real(map.d), real(map.e), real(map.f)},
                                        {0, 0, 1}}};
    apply(gst_video_meta_transform_matrix_get_quark(), &matrix);
#endif
}

} // namespace

bool metaDependsOnGeometry(GType api)
{
    return hasTag(api, GST_META_TAG_VIDEO_SIZE_STR) ||
           hasTag(api, GST_META_TAG_VIDEO_ORIENTATION_STR) || isAnalytics(api) ||
           api == GST_VIDEO_OVERLAY_COMPOSITION_META_API_TYPE;
}

void moveMetas(GstBuffer *input, GstBuffer *output, const PictureMove &move)
{
    if (move.transform.destination.empty())
        return;
    gpointer state = nullptr;
    while (GstMeta *meta = gst_buffer_iterate_meta(input, &state)) {
        const GType api = meta->info->api;
        if (!metaDependsOnGeometry(api) || !metaPassesThrough(api))
            continue;
        if (api == GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE) {
            moveRegion(*reinterpret_cast<Region *>(meta), input, output, move);
        } else if (api == GST_VIDEO_OVERLAY_COMPOSITION_META_API_TYPE) {
            moveOverlays(*reinterpret_cast<GstVideoOverlayCompositionMeta *>(meta), output, move);
        } else if (api == waitingBoxesApi()) {
            moveWaitingBoxes(meta, move.capsPicture, move, output, move.outFrame);
        } else if (isAnalytics(api) && !analyticsMoveThemselves(meta, move)) {
            moveAnalytics(meta, input, output, move);
        } else if (meta->info->transform_func && !move.warp) {
            transformMeta(meta, input, output, move);
        }
    }
}

void mergeDetections(GstBuffer *input, GstBuffer *output, const PictureMove &move)
{
    if (gst_buffer_get_meta(input, GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE)) {
        const std::map<gint, gint> replaced = replacedIds(input, output);
        const auto renumber = [&](gint &id) {
            id = replaced.count(id) != 0 ? replaced.at(id) : id;
        };
        forEachRegion(input, [&](Region &region) {
            if (Region *moved = moveRegion(region, input, output, move)) {
                // Both are 0 unless somebody has set them.
                if (moved->parent_id != moved->id)
                    renumber(moved->parent_id);
                renumber(moved->id);
            }
        });
    }
    gpointer state = nullptr;
    while (GstMeta *meta = gst_buffer_iterate_meta(input, &state)) {
        if (meta->info->api == waitingBoxesApi())
            moveWaitingBoxes(meta, move.capsPicture, move, output, move.outFrame);
        else if (isAnalytics(meta->info->api))
            moveAnalytics(meta, input, output, move);
    }
}

} // namespace clvideo
