// SPDX-License-Identifier: LGPL-2.1-or-later
// This file defines cltensor's output caps, which are NNStreamer's.
#pragma once

#include "base/ref.h"
#include "elements/cltensor/tensor_shape.h"

namespace clvideo {

// Returns the caps of one static tensor. They leave out `dimensions` and `types`: a shape has many
// spellings, and GStreamer would compare them letter by letter.
Ref<GstCaps> tensorSourceCaps();

// Returns `to`, limited to the frame rates in `from`. A tensor shares no other field with video.
Ref<GstCaps> withFrameRatesOf(const GstCaps *from, const GstCaps *to);

struct TensorChoice {
    Ref<GstCaps> caps;
    bool sizeIsFixed = false; // This is false if the fallback has given a side.
};

// Returns fixed caps for the first of downstream's `choices` that meets the request, in
// downstream's own spelling. `fallback` gives what both leave open. Throws std::invalid_argument,
// with the cause, if no choice will do.
TensorChoice chooseTensorCaps(const GstCaps *choices, const TensorRequest &request,
                              const TensorShape &fallback);

// Returns the shape of fixed caps. The request decides only what caps cannot say, so a buffer
// always agrees with its caps. Throws std::invalid_argument if the caps are not supported.
TensorShape tensorShapeOf(const GstCaps *caps, const TensorRequest &request);

} // namespace clvideo
