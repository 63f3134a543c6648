// SPDX-License-Identifier: LGPL-2.1-or-later
// This function tells downstream elements what was detected in a frame.
#pragma once

#include "base/ref.h"
#include "detection/detection.h"

#include <vector>

namespace clvideo {

// An analytics meta holds a relation for each pair of its entries, so it grows with their square.
constexpr size_t kMaxAnalyticsDetections = 1024;

// Adds a GstVideoRegionOfInterestMeta for each detection, with a copy of the structure that has the
// same index in `parameters`. The regions' ids follow the highest id that the frame already has. A
// build with GstAnalytics also adds object detections, and returns false if there are too
// many for that. `frame` must be writable.
// The boxes count from the corner of the geometry's picture.
[[nodiscard]] bool addDetectionMetas(GstBuffer *frame, const Geometry &geometry,
                                     const detection::Detections &detections,
                                     const std::vector<Ref<GstStructure>> &parameters);

} // namespace clvideo
