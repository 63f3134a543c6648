// SPDX-License-Identifier: LGPL-2.1-or-later
#include "elements/cloverlay/compositions.h"

#include "caps/video_format.h"
#include "memory/buffer_frame.h"

namespace clvideo {

std::shared_ptr<const blend::Sprite> Compositions::convert(GstVideoOverlayRectangle *rectangle,
                                                           const Rect &place, const Rect &part)
try {
    // The flags ask for colours that are not multiplied by any alpha.
    GstBuffer *pixels = gst_video_overlay_rectangle_get_pixels_unscaled_argb(
        rectangle, GST_VIDEO_OVERLAY_FORMAT_FLAG_GLOBAL_ALPHA);
    const GstVideoMeta *meta = pixels ? gst_buffer_get_video_meta(pixels) : nullptr;
    if (!meta || std::max(meta->width, meta->height) > kMaxDimension)
        return nullptr;
    const Ref<GstCaps> caps(gst_caps_new_simple("video/x-raw", "format", G_TYPE_STRING, "BGRA",
                                                "width", G_TYPE_INT, meta->width, "height",
                                                G_TYPE_INT, meta->height, nullptr));
    BufferFrame picture(Access::Read);
    picture.assign(Ref<GstBuffer>(gst_buffer_ref(pixels)),
                   VideoFormat(caps.get()).layoutOf(pixels));
    return maker_.make(picture.map(), place, part);
} catch (const std::invalid_argument &) {
    return nullptr;
}

bool Compositions::add(overlay::Sketch &sketch, GstVideoOverlayRectangle *rectangle,
                       const Geometry &frame, const Rect &origin)
{
    gint x = 0;
    gint y = 0;
    guint width = 0;
    guint height = 0;
    gst_video_overlay_rectangle_get_render_rectangle(rectangle, &x, &y, &width, &height);
    if (std::max(width, height) > kMaxDimension)
        return false;
    const auto near = [](int offset) {
        return std::clamp(offset, -4 * kMaxDimension, 4 * kMaxDimension);
    };
    const Rect place{origin.x + near(x), origin.y + near(y), static_cast<int>(width),
                     static_cast<int>(height)};
    const Rect shown = intersection(place, frame.picture);
    if (shown.empty())
        return true;

    Converted own{
        gst_video_overlay_rectangle_get_seqnum(rectangle), place,
        intersection(blend::inWholeSamples(shown, format_), {0, 0, frame.width, frame.height}),
        nullptr};
    const auto known =
        std::find_if(previous_.begin(), previous_.end(), [&](const Converted &other) {
            return other.seqnum == own.seqnum && other.place == own.place && other.part == own.part;
        });
    own.sprite = known != previous_.end() ? known->sprite : convert(rectangle, place, own.part);
    current_.push_back(own);
    if (own.sprite)
        sketch.show(own.sprite, own.part.x, own.part.y,
                    gst_video_overlay_rectangle_get_global_alpha(rectangle));
    return own.sprite != nullptr;
}

bool Compositions::addTo(overlay::Sketch &sketch, GstBuffer *buffer, const Geometry &frame,
                         const Rect &origin)
{
    previous_.swap(current_);
    current_.clear();
    bool complete = true;
    gpointer state = nullptr;
    while (GstMeta *meta = gst_buffer_iterate_meta_filtered(
               buffer, &state, GST_VIDEO_OVERLAY_COMPOSITION_META_API_TYPE)) {
        GstVideoOverlayComposition *composition =
            reinterpret_cast<GstVideoOverlayCompositionMeta *>(meta)->overlay;
        for (guint index = 0; index < gst_video_overlay_composition_n_rectangles(composition);
             index++)
            complete &= add(sketch, gst_video_overlay_composition_get_rectangle(composition, index),
                            frame, origin);
    }
    return complete;
}

} // namespace clvideo
