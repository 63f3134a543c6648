// SPDX-License-Identifier: LGPL-2.1-or-later
// Each element that scales or warps adds a meta with its own map for each slot. The meta has no
// tags, so later elements pass it on, as an inference element does to a model's results.
#pragma once

#include "image/picture_map.h"

#include <gst/gst.h>

#include <vector>

namespace clvideo {

// The buffer must be writable. `owner` stands for the element, and is never used for another.
void addMapMeta(GstBuffer *buffer, uint64_t owner, std::vector<PictureMap> maps);
// Returns the owner's latest maps on the buffer, or null.
const std::vector<PictureMap> *findMapMeta(GstBuffer *buffer, uint64_t owner);

} // namespace clvideo
