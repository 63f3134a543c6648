// SPDX-License-Identifier: LGPL-2.1-or-later
#include "metas/moved_analytics.h"

#if CLVIDEO_ANALYTICS

#include "base/ref.h"
#include "detection/detection.h"
#include "metas/found_objects.h"

#include <gst/analytics/analytics.h>

#include <cmath>
#include <cstring>
#include <vector>

namespace clvideo {
namespace {

// A type is the address of its implementation.
const GstAnalyticsMtdImpl *implementationOf(GstAnalyticsMtd &entry)
{
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return reinterpret_cast<const GstAnalyticsMtdImpl *>(gst_analytics_mtd_get_mtd_type(&entry));
}

enum class EntryKind {
    Detection,
    Mask,
    Placeless, // A copy is right wherever the picture goes.
    Unknown,
};

EntryKind kindOf(GstAnalyticsMtd &entry)
{
    const GstAnalyticsMtdType type = gst_analytics_mtd_get_mtd_type(&entry);
    if (type == gst_analytics_od_mtd_get_mtd_type())
        return EntryKind::Detection;
#if GST_CHECK_VERSION(1, 26, 0)
    if (type == gst_analytics_segmentation_mtd_get_mtd_type())
        return EntryKind::Mask;
#endif
#if GST_CHECK_VERSION(1, 28, 0)
    if (type == gst_analytics_tensor_mtd_get_mtd_type())
        return EntryKind::Placeless;
#endif
    // An entry with a place needs a function to transform it.
    return implementationOf(entry)->mtd_meta_transform ? EntryKind::Unknown : EntryKind::Placeless;
}

std::vector<GstAnalyticsMtd> entriesOf(GstAnalyticsRelationMeta *meta, EntryKind kind)
{
    std::vector<GstAnalyticsMtd> entries;
    gpointer state = nullptr;
    GstAnalyticsMtd entry;
    while (gst_analytics_relation_meta_iterate(meta, &state, GST_ANALYTICS_MTD_TYPE_ANY, &entry)) {
        if (kindOf(entry) == kind)
            entries.push_back(entry);
    }
    return entries;
}

// `mask` covers `place` in the input. Returns one that covers `part` of the output, at about the
// same resolution. Its values are names of regions, so they are picked and never mixed. It has 0
// where the old one does not reach. The result is null if the buffer is too short for its video
// meta.
[[maybe_unused]] Ref<GstBuffer> moveMask(GstBuffer *mask, const Rect &place, const Rect &part,
                                         const PictureMap &map)
{
    const GstVideoMeta &layout = *gst_buffer_get_video_meta(mask);
    const int bytes = layout.format == GST_VIDEO_FORMAT_GRAY8 ? 1 : 2;
    const int columns = boundedPixels(layout.width);
    const int rows = boundedPixels(layout.height);
    const PlaneShape shape{layout.stride[0], columns * bytes, rows};
    std::vector<uint8_t> from(gst_buffer_get_size(mask));
    if (columns == 0 || rows == 0 || shape.stride < shape.rowBytes ||
        layout.offset[0] + static_cast<guint64>(shape.span()) > from.size())
        return nullptr;
    gst_buffer_extract(mask, 0, from.data(), from.size());

    const double scaleX = 1.0 * columns / place.width;
    const double scaleY = 1.0 * rows / place.height;
    const Rect seen = intersection(place, map.warp ? map.picture : map.transform.source);
    Rect size{0, 0, std::max(static_cast<int>(std::lround(seen.width * scaleX)), 1),
              std::max(static_cast<int>(std::lround(seen.height * scaleY)), 1)};
    if (map.transform.orientation.transposed)
        std::swap(size.width, size.height);
    // Without a warp, the new mask covers exactly what is seen, however `part` was rounded.
    const AffineMap toFrame = map.warp ? Transform{part, size}.toInput()
                                       : Transform{seen, size, map.transform.orientation}.toInput();

    Ref<GstBuffer> result(gst_buffer_new());
    const gsize stride = gst_buffer_add_video_meta(result.get(), layout.flags, layout.format,
                                                   size.width, size.height)
                             ->stride[0];
    auto *to = static_cast<uint8_t *>(g_malloc0_n(size.height, stride));
    const gsize total = stride * size.height;
    gst_buffer_append_memory(result.get(),
                             gst_memory_new_wrapped({}, to, total, 0, total, to, g_free));
    for (int v = 0; v < size.height; v++, to += stride) {
        for (int u = 0; u < size.width; u++) {
            const Point point = toFrame(u + 0.5, v + 0.5);
            const auto [x, y] =
                (map.warp ? map.sourceOf(point) : point).value_or(Point{-HUGE_VAL}) -
                place.corner();
            if (x < 0 || y < 0 || x > place.width || y > place.height)
                continue;
            const gsize column = std::min(static_cast<int>(x * scaleX), columns - 1);
            const gsize row = std::min(static_cast<int>(y * scaleY), rows - 1);
            std::memcpy(to + ptrdiff_t{u} * bytes,
                        &from[layout.offset[0] + row * shape.stride + column * bytes], bytes);
        }
    }
    return result;
}

// An analytics meta cannot lose an entry, and has no way to move a box. So this builds a new one.
class AnalyticsMover {
public:
    AnalyticsMover(GstAnalyticsRelationMeta *from, GstBuffer *input, const PictureMove &move)
        : from_(from), input_(input), move_(move), origins_(input)
    {
    }

    void addTo(GstBuffer *output)
    {
        to_ = gst_buffer_get_analytics_relation_meta(output);
        if (!to_)
            to_ = gst_buffer_add_analytics_relation_meta(output);

        moveEach(EntryKind::Detection, &AnalyticsMover::addMovedDetection);
#if GST_CHECK_VERSION(1, 26, 0)
        moveEach(EntryKind::Mask, &AnalyticsMover::addMovedMask);
#endif
        placesKept_ = kept_.size();
        for (GstAnalyticsMtd &entry : entriesOf(from_, EntryKind::Placeless))
            copyUnlessOrphaned(entry, output);

        for (const Ids &first : kept_) {
            for (const Ids &second : kept_) {
                if (const GstAnalyticsRelTypes type = relation(first.from, second.from))
                    gst_analytics_relation_meta_set_relation(to_, type, first.to, second.to);
            }
        }
    }

private:
    struct Ids {
        guint from;
        guint to;
    };

    GstAnalyticsRelTypes relation(guint first, guint second) const
    {
        return gst_analytics_relation_meta_get_relation(from_, first, second);
    }

    void moveEach(EntryKind kind, bool (AnalyticsMover::*add)(GstAnalyticsMtd &, GstAnalyticsMtd &))
    {
        for (GstAnalyticsMtd &entry : entriesOf(from_, kind)) {
            if (GstAnalyticsMtd moved; (this->*add)(entry, moved))
                kept_.push_back({entry.id, moved.id});
            else
                dropped_.push_back(entry.id);
        }
    }

    bool addMovedDetection(GstAnalyticsMtd &entry, GstAnalyticsMtd &moved)
    {
        Rect box;
        gfloat confidence = 0;
        gst_analytics_od_mtd_get_location(&entry, &box.x, &box.y, &box.width, &box.height,
                                          &confidence);
        const GQuark label = gst_analytics_od_mtd_get_obj_type(&entry);
        const auto stored = [&, whole = box](const Rect &each) {
            return origins_.stored(each, whole, label);
        };
        const std::optional<Rect> upright = move_.box(stored(box));
        if (!upright)
            return false;

#if GST_CHECK_VERSION(1, 26, 0)
        gfloat angle = 0;
        gst_analytics_od_mtd_get_oriented_location(&entry, &box.x, &box.y, &box.width, &box.height,
                                                   &angle, &confidence);
        if (angle != 0 && !move_.warp) {
            box = stored(box);
            moveTurnedBox(box, angle);
            return gst_analytics_relation_meta_add_oriented_od_mtd(
                to_, label, box.x, box.y, box.width, box.height, angle, confidence, &moved);
        }
#endif
        return gst_analytics_relation_meta_add_od_mtd(to_, label, upright->x, upright->y,
                                                      upright->width, upright->height, confidence,
                                                      &moved);
    }

    // The box is turned about its centre, clockwise and in radians. It is not clipped.
    void moveTurnedBox(Rect &box, gfloat &angle) const
    {
        // The angle is that of the box's x axis, which is "up" after a quarter turn.
        const detection::Outline moved = detection::movedOutline(
            {detection::Outline::of(box).center, 1.0 * box.height, 1.0 * box.width, angle + G_PI_2},
            move_.transform.toInput().inverse());
        const auto whole = [](double value) { return static_cast<int>(std::lround(value)); };
        box = {whole(moved.center.x - moved.height / 2), whole(moved.center.y - moved.width / 2),
               whole(moved.height), whole(moved.width)};
        angle = static_cast<gfloat>(std::fmod(moved.angle + 3 * G_PI_2, 2 * G_PI));
    }

#if GST_CHECK_VERSION(1, 26, 0)
    bool addMovedMask(GstAnalyticsMtd &entry, GstAnalyticsMtd &moved)
    {
        Rect place;
        guint width = 0;
        guint height = 0;
        Ref<GstBuffer> mask(
            gst_analytics_segmentation_mtd_get_mask(&entry, &place.x, &place.y, &width, &height));
        place.width = boundedPixels(width);
        place.height = boundedPixels(height);
        const Rect to = move_.toOutput(place);
        if (to.empty())
            return false;
        const Transform &transform = move_.transform;
        if (move_.warp || !(intersection(place, transform.source) == place) ||
            !transform.orientation.isIdentity())
            mask = moveMask(mask.get(), place, to, move_);

        std::vector<guint> regions(gst_analytics_segmentation_mtd_get_region_count(&entry));
        for (size_t index = 0; index < regions.size(); index++)
            regions[index] = gst_analytics_segmentation_mtd_get_region_id(&entry, index);
        // GStreamer has no function that returns the type. It is the entry's first member.
        const auto type = *static_cast<const GstSegmentationType *>(
            gst_analytics_relation_meta_get_mtd_data(from_, entry.id));
        return mask && gst_analytics_relation_meta_add_segmentation_mtd(
                           to_, mask.release(), type, regions.size(), regions.data(), to.x, to.y,
                           to.width, to.height, &moved);
    }
#endif

    // Without its detection or mask, a class would seem to describe the whole frame.
    void copyUnlessOrphaned(GstAnalyticsMtd &entry, GstBuffer *output)
    {
        const auto related = [&](guint id) {
            return relation(id, entry.id) || relation(entry.id, id);
        };
        if (std::any_of(dropped_.begin(), dropped_.end(), related) &&
            std::none_of(kept_.data(), kept_.data() + placesKept_,
                         [&](const Ids &ids) { return related(ids.from); }))
            return;

        const GstAnalyticsMtdImpl *type = implementationOf(entry);
        const gsize size = gst_analytics_mtd_get_size(&entry);
        GstAnalyticsMtd copy;
        void *bytes = gst_analytics_relation_meta_add_mtd(to_, type, size, &copy);
        if (!bytes)
            return;
        std::memcpy(bytes, gst_analytics_relation_meta_get_mtd_data(from_, entry.id), size);
        // The copy must take its own references to whatever the entry owns.
        if (type->mtd_meta_transform) {
            GstMetaTransformCopy whole{FALSE, 0, static_cast<gsize>(-1)};
            type->mtd_meta_transform(output, &copy, input_, g_quark_from_static_string("gst-copy"),
                                     &whole);
        }
        kept_.push_back({entry.id, copy.id});
    }

    GstAnalyticsRelationMeta *const from_;
    GstBuffer *const input_;
    const PictureMove &move_;
    const DetectionOrigins origins_;
    GstAnalyticsRelationMeta *to_ = nullptr;
    std::vector<Ids> kept_; // The entries that have a place come first.
    size_t placesKept_ = 0;
    std::vector<guint> dropped_;
};

} // namespace

bool isAnalytics(GType api)
{
    return api == GST_ANALYTICS_RELATION_META_API_TYPE;
}

bool analyticsMoveThemselves(GstMeta *analytics, const PictureMove &move)
{
    auto *meta = reinterpret_cast<GstAnalyticsRelationMeta *>(analytics);
    return move.onlyScales() &&
           (move.transform.keepsSize() || !entriesOf(meta, EntryKind::Unknown).empty());
}

void moveAnalytics(GstMeta *analytics, GstBuffer *input, GstBuffer *output, const PictureMove &move)
{
    AnalyticsMover(reinterpret_cast<GstAnalyticsRelationMeta *>(analytics), input, move)
        .addTo(output);
}

} // namespace clvideo

#else

namespace clvideo {

bool isAnalytics(GType /*api*/)
{
    return false;
}

bool analyticsMoveThemselves(GstMeta * /*analytics*/, const PictureMove & /*move*/)
{
    return true;
}

void moveAnalytics(GstMeta * /*analytics*/, GstBuffer * /*input*/, GstBuffer * /*output*/,
                   const PictureMove & /*move*/)
{
}

} // namespace clvideo

#endif
