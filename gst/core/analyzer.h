// SPDX-License-Identifier: LGPL-2.1-or-later
// The base of elements that pass their input on, with what they have found in it. Their Operation
// has no output frame.
#pragma once

#include "core/filter.h"

struct GstClVideoAnalyzer {
    GstClVideoFilter parent;
    bool warnedOfCopy;
};

struct GstClVideoAnalyzerClass {
    GstClVideoFilterClass parent;

    // This is called after the Operation has run on the buffer. It returns the buffer or a copy,
    // with the findings on it. It may throw.
    clvideo::Ref<GstBuffer> (*annotate)(GstClVideoAnalyzer *analyzer,
                                        clvideo::Ref<GstBuffer> buffer);
};

GType gst_clvideo_analyzer_get_type();

// Returns a copy for annotate() to draw on. Returns null, and warns once, if the copy would have to
// be a dmabuf and none can be allocated. Throws LostFrame.
clvideo::Ref<GstBuffer> gst_clvideo_analyzer_copy_pixels(GstClVideoAnalyzer *analyzer,
                                                         GstBuffer *buffer);
