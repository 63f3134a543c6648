// SPDX-License-Identifier: LGPL-2.1-or-later
// Each element that scales or warps adds a meta with its own map. The meta has no tags, so later
// elements pass it on, as an inference element does to a model's results.
#pragma once

#include "image/picture_map.h"

#include <gst/gst.h>

namespace clvideo {

// The buffer must be writable. `owner` stands for the element, and is never used for another.
void addMapMeta(GstBuffer *buffer, uint64_t owner, const PictureMap &map);
// Returns the owner's latest map on the buffer, or null.
const PictureMap *findMapMeta(GstBuffer *buffer, uint64_t owner);

} // namespace clvideo
