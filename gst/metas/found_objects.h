// SPDX-License-Identifier: LGPL-2.1-or-later
// Reads the objects that elements upstream, or the application, have marked in a frame.
//
// Boxes count in the stored frame, and so do all results here. Only our analyzers count from the
// corner of any crop meta that they have applied. Their regions then name it, as a parameter.
#pragma once

#include "detection/outline.h"

#include <gst/video/video.h>

#include <algorithm>
#include <vector>

namespace clvideo {

struct FoundObject {
    int id;
    GQuark label; // This is 0 if there is none.
    Rect box;     // It may be empty, and may lie anywhere.
    std::optional<double> score{};
    std::optional<guint64> track{};
    std::optional<detection::Outline> turned{};
};

template <typename Visit>
void forEachRegion(GstBuffer *frame, const Visit &visit)
{
    gpointer state = nullptr;
    while (GstMeta *meta = gst_buffer_iterate_meta_filtered(
               frame, &state, GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE))
        visit(*reinterpret_cast<GstVideoRegionOfInterestMeta *>(meta));
}

// These return the buffer's analytics detections; its regions of interest; and the former, or else
// the latter. Each list is in its order.
std::vector<FoundObject> detectionsIn(GstBuffer *frame);
std::vector<FoundObject> regionsIn(GstBuffer *frame);
std::vector<FoundObject> objectsIn(GstBuffer *frame);

// Half the range leaves room to add a length.
inline int boundedPixels(guint value)
{
    return static_cast<int>(std::min<guint>(value, G_MAXINT / 2));
}

// This parameter has the picture's corner, and the size of the stored frame.
constexpr const char *kRegionOrigin = "clvideo-origin";
// Says that a region counts from the corner of the frame's picture.
void addOrigin(GstVideoRegionOfInterestMeta &region, const Geometry &frame);
// The region must belong to the buffer, whose other metas say whether its origin still holds.
Rect boxOf(GstVideoRegionOfInterestMeta &region, GstBuffer *frame);

// Tells which of a frame's analytics detections come from our analyzers, by their twins among its
// regions of interest.
class DetectionOrigins {
public:
    explicit DetectionOrigins(GstBuffer *frame);

    // Returns `box` in the stored frame. It belongs to the detection with this upright box and
    // label.
    Rect stored(const Rect &box, const Rect &upright, GQuark label) const;

private:
    struct Twin {
        Rect box;
        GQuark label;
        bool turned; // A turned detection has another box than its region.
        Rect origin;
    };

    std::vector<Twin> twins_;
};

} // namespace clvideo
