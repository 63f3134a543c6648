// SPDX-License-Identifier: LGPL-2.1-or-later
#include "metas/waiting_boxes.h"

#include "base/ref.h"

#include <gst/video/video.h>

namespace clvideo {
namespace {

using detection::Detections;

constexpr const char *kQueryName = "GstClVideoCleanFrames";

struct WaitingBoxesMeta {
    GstMeta parent;
    Rect picture;
    Detections boxes;
};

const WaitingBoxesMeta &self(const GstMeta *meta)
{
    return *reinterpret_cast<const WaitingBoxesMeta *>(meta);
}

Rect sizeOf(const Rect &rect)
{
    return {0, 0, rect.width, rect.height};
}

// A picture of the same size is the same picture, even if it has been copied out of its margins.
// One of another size has been cut from the same stored frame, by crop meta.
Detections boxesIn(const WaitingBoxesMeta &meta, const Rect &picture)
{
    if (sizeOf(picture) == sizeOf(meta.picture))
        return meta.boxes;
    const AffineMap shift{1, 0, 1.0 * meta.picture.x - picture.x,
                          0, 1, 1.0 * meta.picture.y - picture.y};
    return detection::moved(meta.boxes, shift, sizeOf(picture));
}

gboolean initMeta(GstMeta *meta, gpointer /*params*/, GstBuffer * /*buffer*/)
{
    new (&reinterpret_cast<WaitingBoxesMeta *>(meta)->boxes) Detections();
    return TRUE;
}

void freeMeta(GstMeta *meta, GstBuffer * /*buffer*/)
{
    std::destroy_at(&reinterpret_cast<WaitingBoxesMeta *>(meta)->boxes);
}

Rect frameOf(const GstVideoInfo *info)
{
    return {0, 0, info->width, info->height};
}

#if GST_CHECK_VERSION(1, 28, 0)
// The matrix counts from the corners of the two rectangles.
void applyMatrix(const WaitingBoxesMeta &meta, const GstVideoMetaTransformMatrix &move,
                 GstBuffer *output)
{
    const auto &rows = move.matrix;
    AffineMap map{rows[0][0], rows[0][1], rows[0][2], rows[1][0], rows[1][1], rows[1][2]};
    const GstVideoRectangle &to = move.out_rectangle;
    const auto [x, y] = map(-move.in_rectangle.x, -move.in_rectangle.y);
    map.c = x + to.x;
    map.f = y + to.y;
    const Rect frame = frameOf(move.out_info);
    addWaitingBoxes(output, frame,
                    detection::moved(boxesIn(meta, frameOf(move.in_info)), map,
                                     intersection(frame, {to.x, to.y, to.w, to.h})));
}
#endif

gboolean transformMeta(GstBuffer *output, GstMeta *meta, GstBuffer * /*input*/, GQuark type,
                       gpointer data)
try {
    if (GST_META_TRANSFORM_IS_COPY(type)) {
        addWaitingBoxes(output, self(meta).picture, self(meta).boxes);
        return TRUE;
    }
    if (GST_VIDEO_META_TRANSFORM_IS_SCALE(type)) {
        const auto &scale = *static_cast<const GstVideoMetaTransform *>(data);
        const Rect from = frameOf(scale.in_info);
        const Rect to = frameOf(scale.out_info);
        // The transform does not tell of borders, but videoscale adds them by default.
        Framing framing;
        framing.fit = Fit::Borders;
        framing.inAspect = {scale.in_info->par_n, scale.in_info->par_d};
        framing.outAspect = {scale.out_info->par_n, scale.out_info->par_d};
        moveWaitingBoxes(meta, from, {framing, from, to.width, to.height}, output, to);
        return TRUE;
    }
#if GST_CHECK_VERSION(1, 28, 0)
    if (GST_VIDEO_META_TRANSFORM_IS_MATRIX(type)) {
        applyMatrix(self(meta), *static_cast<const GstVideoMetaTransformMatrix *>(data), output);
        return TRUE;
    }
#endif
    return FALSE;
} catch (const std::bad_alloc &) {
    return FALSE;
}

const GstMetaInfo *metaInfo()
{
    static const GstMetaInfo *const info =
        gst_meta_register(waitingBoxesApi(), "GstClVideoWaitingBoxesMeta", sizeof(WaitingBoxesMeta),
                          initMeta, freeMeta, transformMeta);
    return info;
}

} // namespace

// The query is not serialized, so it does not wait in a queue. A tee passes it to each branch until
// one answers.
bool downstreamNeedsCleanFrames(GstPad *source)
{
    const Ref<GstQuery> query(
        gst_query_new_custom(GST_QUERY_CUSTOM, gst_structure_new_empty(kQueryName)));
    return gst_pad_peer_query(source, query.get());
}

bool isCleanFramesQuery(GstQuery *query)
{
    const GstStructure *fields = gst_query_get_structure(query);
    return GST_QUERY_TYPE(query) == GST_QUERY_CUSTOM && fields &&
           gst_structure_has_name(fields, kQueryName);
}

GType waitingBoxesApi()
{
    // GStreamer does not take these as constants.
    static const gchar *tags[] = {GST_META_TAG_VIDEO_STR, GST_META_TAG_VIDEO_SIZE_STR,
                                  GST_META_TAG_VIDEO_ORIENTATION_STR, nullptr};
    static const GType api = gst_meta_api_type_register("GstClVideoWaitingBoxesMetaAPI", tags);
    return api;
}

void addWaitingBoxes(GstBuffer *frame, const Rect &picture, Detections boxes)
{
    auto *meta =
        reinterpret_cast<WaitingBoxesMeta *>(gst_buffer_add_meta(frame, metaInfo(), nullptr));
    meta->picture = picture;
    meta->boxes = std::move(boxes);
}

Detections waitingBoxesOf(GstBuffer *frame, const Rect &picture)
{
    Detections all;
    gpointer state = nullptr;
    while (GstMeta *meta = gst_buffer_iterate_meta_filtered(frame, &state, waitingBoxesApi())) {
        const Detections boxes = boxesIn(self(meta), picture);
        all.insert(all.end(), boxes.begin(), boxes.end());
    }
    return all;
}

void removeWaitingBoxes(GstBuffer *frame)
{
    while (GstMeta *meta = gst_buffer_get_meta(frame, waitingBoxesApi()))
        gst_buffer_remove_meta(frame, meta);
}

void moveWaitingBoxes(const GstMeta *meta, const Rect &picture, const PictureMap &map,
                      GstBuffer *output, const Rect &outPicture)
{
    addWaitingBoxes(output, outPicture,
                    detection::moved(boxesIn(self(meta), picture), picture, map));
}

} // namespace clvideo
