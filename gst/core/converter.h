// SPDX-License-Identifier: LGPL-2.1-or-later
// The base of elements that make a new frame from each input frame. It negotiates the output's caps
// and pool, and copies the metas.
#pragma once

#include "core/filter.h"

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
};

GType gst_clvideo_converter_get_type();
