// SPDX-License-Identifier: LGPL-2.1-or-later
// This function tells downstream elements what was detected in a frame.
#pragma once

#include "core/ref.h"
#include "detection/detection.h"

#include <vector>

namespace clvideo {

// Adds a GstVideoRegionOfInterestMeta for each detection, with a copy of the structure that has the
// same index in `parameters`. The regions' ids follow the highest id that the frame already has. A
// build with GstAnalytics also adds object detections, for the first 1024. `frame` must be
// writable.
void addDetectionMetas(GstBuffer *frame, const detection::Detections &detections,
                       const std::vector<Ref<GstStructure>> &parameters);

} // namespace clvideo
