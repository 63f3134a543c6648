// SPDX-License-Identifier: LGPL-2.1-or-later
// The types of the properties that the converting and scaling elements share.
#pragma once

#include "image/transform.h"

#include <gst/video/video.h>

#include <optional>

namespace clvideo {

// These return new specifications for `method` and `chroma-resampler`.
GParamSpec *newScaleMethodSpec();
GParamSpec *newResamplerSpec();

// The directions `auto` and `custom` give the identity.
Orientation orientationOf(GstVideoOrientationMethod direction);
// Returns nothing if the list has no valid image-orientation tag.
std::optional<Orientation> orientationIn(const GstTagList *tags);

} // namespace clvideo
