// SPDX-License-Identifier: LGPL-2.1-or-later
// The base of elements that make a new frame from each input frame. It negotiates the output's caps
// and pool, and copies the metas.
#pragma once

#include "base/filter.h"

struct GstClVideoConverter {
    GstClVideoFilter parent;
};

// These functions may throw, and their caps are plain.
struct GstClVideoConverterClass {
    GstClVideoFilterClass parent;

    // Returns what the other pad can have, if the pad of this direction has `caps`.
    clvideo::Ref<GstCaps> (*other_caps)(GstClVideoFilter *filter, GstPadDirection direction,
                                        const GstCaps *caps);
    // Returns fixed output caps for the fixed caps `in`, from among downstream's `choices`.
    clvideo::Ref<GstCaps> (*choose_output)(const GstCaps *in, const GstCaps *choices);

    // The rest are optional, and are called on the streaming thread.

    // This replaces choose_output for an element that scales. Its `choices` still have every pixel
    // aspect ratio that downstream allows. If none will do, it returns empty caps, or throws
    // std::invalid_argument with the cause.
    clvideo::Ref<GstCaps> (*choose_scaled_output)(GstClVideoFilter *filter, const GstCaps *in,
                                                  const GstCaps *choices);
    // These are called before and after the operation runs. `in` is the geometry of the input.
    void (*begin_frame)(GstClVideoFilter *filter);
    void (*finish_frame)(GstClVideoFilter *filter, const clvideo::Geometry &in, GstBuffer *input,
                         GstBuffer *output);
};

GType gst_clvideo_converter_get_type();
