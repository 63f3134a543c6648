// SPDX-License-Identifier: LGPL-2.1-or-later
// The types of the properties that the converting and scaling elements share.
#pragma once

#include <glib-object.h>

namespace clvideo {

// These return new specifications for `method` and `chroma-resampler`.
GParamSpec *newScaleMethodSpec();
GParamSpec *newResamplerSpec();

} // namespace clvideo
