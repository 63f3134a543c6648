// SPDX-License-Identifier: LGPL-2.1-or-later
// The base of every processing element. It has the common properties, chooses the device, and takes
// each buffer to a Stream. Elements derive from one of its two subclasses: base/converter.h for
// those that make a new frame, and base/analyzer.h for those that annotate their input.
#pragma once

#include "base/stream.h"

namespace clvideo {
struct FilterState;
}

struct GstClVideoFilter {
    GstBaseTransform parent;
    clvideo::FilterState *state;
};

// These functions may throw. Their caps are plain: the base classes handle the forms for dmabufs.
struct GstClVideoFilterClass {
    GstBaseTransformClass parent;

    // Returns how the buffers under these fixed caps, of either pad, hold their frames.
    std::unique_ptr<clvideo::BufferFormat> (*describe)(GstClVideoFilter *filter,
                                                       const GstCaps *caps);
    // This optional function replaces `describe` for the input, if properties change its layout.
    std::unique_ptr<clvideo::BufferFormat> (*describe_input)(GstClVideoFilter *filter,
                                                             const GstCaps *caps);
    // This is called on the streaming thread, for new caps and after
    // gst_clvideo_filter_reconfigure().
    std::shared_ptr<clvideo::Operation> (*create_operation)(GstClVideoFilter *filter,
                                                            const GstCaps *in, const GstCaps *out);

    // This is for elements with properties that change their caps. One negotiation asks for caps
    // several times, and must get the same answer, so it reads a copy of those properties. This
    // function updates the copy, and returns whether it has changed. It is called between
    // negotiations, with the object lock held.
    bool (*update_caps_settings)(GstClVideoFilter *filter);

    // This optional function adds fields to `stats`. It is called with the object lock held.
    void (*add_stats)(GstClVideoFilter *filter, GstStructure *stats);

    // If this is true, analyzers upstream leave their boxes undrawn: see metas/waiting_boxes.h.
    bool needs_clean_frames;

    // The two subclasses provide the rest.

    // Returns the caps, in all their forms, that the other pad can have if the pad of this
    // direction has `caps`.
    clvideo::Ref<GstCaps> (*caps_across)(GstClVideoFilter *filter, GstPadDirection direction,
                                         GstCaps *caps);
    std::unique_ptr<clvideo::Stream> (*create_stream)(
        GstClVideoFilter *filter, const clvideo::DeviceConfig &device,
        const std::shared_ptr<clvideo::ElementRun> &run);
    // If this is true, input that downstream takes as it is passes through, and reaches no
    // Operation.
    bool passes_equal_caps;

    // These two are for an element whose properties decide whether buffers pass through. Both are
    // called on the streaming thread, while a negotiation holds its settings still.

    // Sees new caps, which are not plain, and returns whether buffers pass through.
    bool (*begin_caps)(GstClVideoFilter *filter, GstCaps *in, GstCaps *out);
    // Sees each input buffer first. If it asks for new caps, they apply to this buffer.
    void (*prepare_input)(GstClVideoFilter *filter, GstBuffer *input);
};

GType gst_clvideo_filter_get_type();

namespace clvideo {

// Returns an element's class structure, as this class or one of its subclasses.
template <typename Class = GstClVideoFilterClass>
const Class &classOf(gpointer filter)
{
    return *reinterpret_cast<Class *>(G_OBJECT_GET_CLASS(filter));
}

} // namespace clvideo

// Adds the two pad templates, with these plain caps and their forms for dmabufs.
void gst_clvideo_filter_class_add_pads(GstClVideoFilterClass *klass, GstCaps *sink,
                                       GstCaps *source);

// Says that a property has changed, and the next frame needs a new Operation. Any thread may call
// it.
void gst_clvideo_filter_reconfigure(GstClVideoFilter *filter);

// Warns of a bad setting. gst-launch sets properties before there is a bus, so the warning may have
// to wait until the element starts.
void gst_clvideo_filter_warn(GstClVideoFilter *filter, const std::string &text);

// The remaining functions are for the two subclasses, on the streaming thread.

// Returns the allocator of the element's own memory, without a new reference.
GstAllocator *gst_clvideo_filter_get_allocator(GstClVideoFilter *filter);
// Returns the stream, which exists from the first caps on.
clvideo::Stream &gst_clvideo_filter_get_stream(GstClVideoFilter *filter);
// Starts or ends passthrough under the same caps. Both neighbours then negotiate their pools again.
void gst_clvideo_filter_set_passthrough(GstClVideoFilter *filter, bool passes);
// Posts an error that says why no output can be made from these input caps.
void gst_clvideo_filter_refuse(GstClVideoFilter *filter, GstCaps *in, const std::string &cause);
// Offers upstream our pool and allocator, unless the allocation query already has some.
bool gst_clvideo_filter_propose_memory(GstClVideoFilter *filter, GstQuery *query);
