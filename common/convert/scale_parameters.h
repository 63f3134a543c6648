// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "convert/framing.h"
#include "convert/parameters.h"
#include "pipeline/scale_method.h"
#include "pipeline/tensor.h"

namespace clvideo::convert {

// What the samples of a frame mean.
struct VideoType {
    const PixelFormat *format = nullptr;
    // The matrix matters only for YUV. The range matters for RGB and grey too.
    Colorimetry colorimetry{};
    ChromaSite site{};
};

// The settings of a Scaler that its kernels are built for.
struct ScaleParameters {
    VideoType in;
    VideoType out;
    pipeline::ScaleMethod method = pipeline::ScaleMethod::Bilinear;
    // This applies where the picture keeps its size.
    Resampler resampler = Resampler::Nearest;
    // This must equal the Framing's orientation.transposed in every frame.
    bool transposed = false;
    // If this is true, frames may keep their size, and faster kernels are also built for that.
    bool sameSize = false;
    // If this is set, each byte of the output is replaced by an element of this type. The format
    // must then be RGBP, BGRP, RGB, BGR or GRAY8. The output's rows are longer by the same factor.
    std::optional<pipeline::TensorType> tensor{};
};

// The settings of a Scaler that may change with every frame, and compile nothing.
struct ScaleSettings {
    Framing framing;
    uint32_t background = 0xff000000; // This is the borders' colour, as full-range ARGB.
    pipeline::Normalization normalization;
};

} // namespace clvideo::convert
