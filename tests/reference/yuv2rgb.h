// SPDX-License-Identifier: LGPL-2.1-or-later
// Converts YUV to RGB in real numbers, one pixel at a time.
#pragma once

#include "image/colorimetry.h"
#include "reference/pixels.h"

namespace clvideo::reference {

struct YuvSettings {
    std::string format;
    Colorimetry colorimetry{};
    bool linear = false;
    ChromaSite site{};
};

// Returns the weights from GStreamer's table.
LumaWeights weightsOf(Matrix matrix);

// Returns the picture rectangle of `in`. The bytes of `in` must outlive the result.
Picture yuvToRgb(const HostImage &in, const YuvSettings &settings);

} // namespace clvideo::reference
