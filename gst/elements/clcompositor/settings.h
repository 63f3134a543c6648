// SPDX-License-Identifier: LGPL-2.1-or-later
// The properties of clcompositor, and those of its pads.
#pragma once

#include "base/property.h"
#include "compose/scene.h"

#include <gst/video/video.h>

namespace clvideo::compositor {

enum class Layout { Manual, Grid };
// The numbers are those of the stock compositor's property.
enum class SizingPolicy { None, KeepAspectRatio };

struct Settings {
    compose::Background background = compose::Background::Checker;
    bool zeroSizeIsUnscaled = true;
    Layout layout = Layout::Manual;
    guint columns = 0;
};

struct PadSettings {
    int x = 0;
    int y = 0;
    int width = -1;
    int height = -1;
    double alpha = 1;
    blend::Operator op = blend::Operator::Over;
    SizingPolicy sizing = SizingPolicy::None;
    std::optional<Rect> crop;
    GstVideoOrientationMethod direction = GST_VIDEO_ORIENTATION_IDENTITY;
    chain::ScaleMethod method = chain::ScaleMethod::Auto;
};

void addProperties(GstElementClass *klass, const Properties<Settings> &properties);
void addPadProperties(const Properties<PadSettings> &properties);

} // namespace clvideo::compositor
