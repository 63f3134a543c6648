// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "detection/outline.h"
#include "image/picture_map.h"

#include <optional>
#include <string>
#include <vector>

namespace clvideo::detection {

// An object that an element has found in a frame.
struct Detection {
    // The label names the kind of object. It must be valid UTF-8.
    std::string label;
    // The box is in pixels from the picture's corner. It is not empty, and lies inside the picture.
    Rect box;
    // The confidence runs from 0 to 1.
    float confidence = 1;
    // An object whose angle is known has a turned outline too. That may cross the picture's edge.
    std::optional<Outline> outline{};
};

using Detections = std::vector<Detection>;

// The top edge stays the top edge, also in a mirror.
Outline movedOutline(const Outline &outline, const AffineMap &map);

// Returns the detections at the places to which the map takes them. Their boxes are clipped to
// `bounds`, and those that lie wholly outside are left out.
Detections moved(const Detections &detections, const AffineMap &map, const Rect &bounds);
// Does the same for those that count from the corner of `picture`, in the map's input. If the map
// is a warp, they lose their turned outlines.
Detections moved(const Detections &detections, const Rect &picture, const PictureMap &map);

} // namespace clvideo::detection
