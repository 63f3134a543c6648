// SPDX-License-Identifier: LGPL-2.1-or-later
// The meta that maps a tensor's pixels back to the input's. It has no tags, so an inference element
// that copies metas passes it on to the model's results.
#pragma once

#include "image/transform.h"

#include <gst/gst.h>

#include <optional>

namespace clvideo {

// The buffer must be writable. A warp may have no affine map.
void addTensorMeta(GstBuffer *buffer, const std::optional<AffineMap> &toInput);
// Returns nothing if the buffer has no such map.
std::optional<AffineMap> readTensorMeta(GstBuffer *buffer);

} // namespace clvideo
