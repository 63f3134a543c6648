// SPDX-License-Identifier: LGPL-2.1-or-later
// The properties that the converting and scaling elements share.
#pragma once

#include "image/image.h"
#include "resample/method.h"

#include <gst/video/video.h>

#include <optional>

namespace clvideo {

// These return new specifications for `method`, `chroma-resampler`, `color-management`, `crop` and
// `video-direction`.
GParamSpec *newScaleMethodSpec(chain::ScaleMethod initial);
GParamSpec *newResamplerSpec();
GParamSpec *newColorManagementSpec();
GParamSpec *newCropSpec();
GParamSpec *newDirectionSpec(GstVideoOrientationMethod initial);
// Throws BadSetting for `custom`.
GstVideoOrientationMethod directionIn(const GValue *value);

// Warns once of each crop that leaves nothing of the picture.
class MissedCropWarning {
public:
    static constexpr const char *kOnlyBackground = "the output shows only the background";

    // `missed` is empty if the crop hits the picture, or if there is none.
    void update(GstElement *element, const std::optional<Rect> &missed, const Rect &picture,
                const char *result = kOnlyBackground);

private:
    std::optional<Rect> last_;
};

} // namespace clvideo
