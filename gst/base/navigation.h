// SPDX-License-Identifier: LGPL-2.1-or-later
// The pointer in navigation events, which follows the picture upstream.
#pragma once

#include "metas/picture_move.h"

#include <gst/gst.h>

namespace clvideo {

// Returns nothing unless this is a navigation event with a pointer.
inline std::optional<Point> pointerOf(GstEvent *event)
{
    const GstStructure *fields = gst_event_get_structure(event);
    Point pointer;
    if (GST_EVENT_TYPE(event) == GST_EVENT_NAVIGATION && fields &&
        gst_structure_get_double(fields, "pointer_x", &pointer.x) &&
        gst_structure_get_double(fields, "pointer_y", &pointer.y))
        return pointer;
    return std::nullopt;
}

// Takes the event, and returns one for the input.
inline GstEvent *withPointerInInput(GstEvent *event, Point pointer, const PictureMove &move)
{
    // As over a border, a point that the camera cannot see lies outside the picture.
    const auto [x, y] = move.toInput(pointer).value_or(Point{-kMaxDimension, -kMaxDimension}) -
                        move.capsPicture.corner();
    event = gst_event_make_writable(event);
    gst_structure_set(gst_event_writable_structure(event), "pointer_x", G_TYPE_DOUBLE, x,
                      "pointer_y", G_TYPE_DOUBLE, y, nullptr);
    return event;
}

} // namespace clvideo
