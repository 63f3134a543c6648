// SPDX-License-Identifier: LGPL-2.1-or-later
#include "base/scaling_filter.h"
#include "elements/cltensor/tensor_meta.h"
#include "failure.h"
#include "gst/clvideo/clvideo.h"

#include <stdexcept>

using namespace clvideo;

gboolean gst_clvideo_tensor_get_to_input(GstBuffer *buffer, GstClVideoAffine *to_input,
                                         GError **error)
{
    g_return_val_if_fail(GST_IS_BUFFER(buffer) && to_input, FALSE);
    *to_input = {};
    return orError(error, [&] {
        const GstStructure *meta = findTensorMeta(buffer);
        const std::optional<AffineMap> map = meta ? affineMapIn(meta) : std::nullopt;
        if (!map) {
            throw std::invalid_argument(
                "The buffer has no map to the input. It does not come from "
                "cltensor, a later element has dropped its metas, or the warp is not affine");
        }
        *to_input = {map->a, map->b, map->c, map->d, map->e, map->f};
        return true;
    });
}

const GstStructure *gst_clvideo_tensor_get_structure(GstBuffer *buffer)
{
    g_return_val_if_fail(GST_IS_BUFFER(buffer), nullptr);
    return findTensorMeta(buffer);
}

gboolean gst_clvideo_map_to_input(GstElement *element, GstBuffer *buffer, guint slot,
                                  GstClVideoPoint *points, gsize count, GError **error)
{
    g_return_val_if_fail(GST_IS_ELEMENT(element) && GST_IS_BUFFER(buffer) && (points || count == 0),
                         FALSE);
    return orError(error, [&] {
        const ScalingFilter *filter = ScalingFilter::find(element);
        if (!filter)
            throw std::invalid_argument(
                "Only clconvertscale, clwarp and cltensor can map points to their input");
        if (slot >= filter->slotsIn(buffer))
            throw std::invalid_argument("The buffer has no slot " + std::to_string(slot));
        for (GstClVideoPoint *point = points; point != points + count; point++) {
            const auto [x, y] =
                filter->sourceOf(buffer, slot, {point->x, point->y}).value_or(Point{NAN, NAN});
            *point = {x, y};
        }
        return true;
    });
}
