// SPDX-License-Identifier: LGPL-2.1-or-later
// The base of every processing element: the common properties, the choice of device, allocation
// and the way of a frame. A subclass brings caps, its own properties, and an Operation.
#pragma once

#include "core/stream.h"

namespace clvideo {
struct FilterState;
}

struct GstClVideoFilter {
    GstBaseTransform parent;
    clvideo::FilterState *state;
};

// The functions may throw. Their caps are plain: the base deals with the forms for dmabufs.
struct GstClVideoFilterClass {
    GstBaseTransformClass parent;

    // Whether input that downstream takes as it is passes through, and reaches no Operation.
    bool passes_equal_caps;

    // How buffers under these fixed caps, of either pad, hold their frames.
    std::unique_ptr<clvideo::BufferFormat> (*describe)(GstClVideoFilter *filter,
                                                       const GstCaps *caps);
    // Called on the streaming thread for new caps, and after gst_clvideo_filter_reconfigure().
    std::shared_ptr<clvideo::Operation> (*create_operation)(GstClVideoFilter *filter,
                                                            const GstCaps *in, const GstCaps *out);

    // Set by an element that passes its video on, and whose Operation has no output frame. Returns
    // the buffer with the findings on it. Such an element needs neither of the next two.
    clvideo::Ref<GstBuffer> (*annotate)(GstClVideoFilter *filter, clvideo::Operation &operation,
                                        clvideo::Ref<GstBuffer> buffer);

    // What the other pad can have, given `caps` on the pad of this direction.
    clvideo::Ref<GstCaps> (*other_caps)(GstClVideoFilter *filter, GstPadDirection direction,
                                        const GstCaps *caps);
    // The output for fixed caps `in`, from among downstream's `choices`.
    clvideo::Ref<GstCaps> (*choose_output)(const GstCaps *in, const GstCaps *choices);

    // Optional. Called with the object lock held.
    void (*add_stats)(GstClVideoFilter *filter, GstStructure *stats);
};

GType gst_clvideo_filter_get_type();

namespace clvideo {
inline const GstClVideoFilterClass &classOf(gpointer filter)
{
    return *reinterpret_cast<GstClVideoFilterClass *>(G_OBJECT_GET_CLASS(filter));
}
} // namespace clvideo

void gst_clvideo_filter_class_add_pads(GstClVideoFilterClass *klass, GstCaps *sink,
                                       GstCaps *source);

// A property has changed, and the next frame needs a new Operation. Any thread may call this.
void gst_clvideo_filter_reconfigure(GstClVideoFilter *filter);

// For annotate(): a copy to draw on. Null if it would have to be a dmabuf, and none can be had.
clvideo::Ref<GstBuffer> gst_clvideo_filter_copy_pixels(GstClVideoFilter *filter, GstBuffer *buffer);

// Warns of a bad setting. gst-launch sets properties before there is a bus, so the warning may have
// to wait until the element starts.
void gst_clvideo_filter_warn(GstClVideoFilter *filter, const std::string &text);
