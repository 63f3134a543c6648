// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "match/query.h"

namespace clvideo::match {

// Outlines each hit, just inside its edges: in red, or in white on a grey frame.
void drawBoxes(const HostImage &frame, const PixelFormat &format, Colorimetry colorimetry,
               const std::vector<Hit> &hits);

} // namespace clvideo::match
