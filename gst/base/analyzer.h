// SPDX-License-Identifier: LGPL-2.1-or-later
// The base of elements that pass their input on, with what they have found in it. Their Operation
// has no output frame. This class has the property `display`.
#pragma once

#include "base/filter.h"
#include "caps/video_format.h"
#include "detection/detection.h"

#include <vector>

struct GstClVideoAnalyzer {
    // Without a word from the user, boxes are drawn where they spoil no other element's results.
    enum class Display { Unset, Always, Never };

    GstClVideoFilter parent;
    Display display; // The object lock guards this.
    // These belong to the streaming thread.
    bool warnedOfCopy;
    bool warnedOfAnalytics;
};

struct GstClVideoAnalyzerClass {
    GstClVideoFilterClass parent;

    // This is called after the Operation has run on the buffer. It must pass the buffer through
    // gst_clvideo_analyzer_mark(), even if nothing was found, and return the result. It may throw.
    clvideo::Ref<GstBuffer> (*annotate)(GstClVideoAnalyzer *analyzer,
                                        clvideo::Ref<GstBuffer> buffer);
};

GType gst_clvideo_analyzer_get_type();

// Returns the buffer or a copy, with the detections as metas: see metas/detection_metas.h. It also
// draws the boxes that are due, which may be those of earlier analyzers. Throws LostFrame.
clvideo::Ref<GstBuffer>
gst_clvideo_analyzer_mark(GstClVideoAnalyzer *analyzer, clvideo::Ref<GstBuffer> buffer,
                          const clvideo::detection::Detections &detections,
                          const std::vector<clvideo::Ref<GstStructure>> &parameters);
