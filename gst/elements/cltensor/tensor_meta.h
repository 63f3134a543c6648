// SPDX-License-Identifier: LGPL-2.1-or-later
// The meta that says what each slot of a tensor shows, and maps its pixels back to the input's. It
// has no tags, so an inference element that copies metas passes it on to the model's results.
#pragma once

#include "image/picture_map.h"
#include "metas/found_objects.h"

namespace clvideo {

// The buffer must be writable. There is a map for each slot in use, and at least one. `slots` has
// their ids and labels. `last` says that no further buffer comes from the same frame.
void addTensorMeta(GstBuffer *buffer, const std::vector<PictureMap> &maps, const FoundObject *slots,
                   bool last);
// Returns null if the buffer has no such meta.
const GstStructure *findTensorMeta(GstBuffer *buffer);
// Reads the fields `a` to `f`, of the meta or of a slot. A warp may have none.
std::optional<AffineMap> affineMapIn(const GstStructure *structure);

} // namespace clvideo
