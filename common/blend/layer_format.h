// SPDX-License-Identifier: LGPL-2.1-or-later
// The formats in which pictures wait to be blended. They last as long as the process.
#pragma once

#include "image/pixel_format.h"

namespace clvideo::blend {

// Returns a format with alpha that has the frame's colour model, depth and subsampling. Its colours
// lie as the frame's do, wherever that is possible.
const PixelFormat &layerFormatFor(const PixelFormat &frame);

// Returns the format itself if it is packed as Words, and otherwise a planar one with the same
// samples.
const PixelFormat &inWords(const PixelFormat &format);

} // namespace clvideo::blend
