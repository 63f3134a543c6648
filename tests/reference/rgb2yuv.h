// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "image/colorimetry.h"
#include "reference/pixels.h"

namespace clvideo::reference {

// This is mismatch() for GRAY8 or 4:2:0. Chroma must be the mean of the pixels that it covers.
std::string yuvMismatch(const HostImage &image, const std::string &format, Colorimetry colorimetry,
                        const Picture &expected);

} // namespace clvideo::reference
