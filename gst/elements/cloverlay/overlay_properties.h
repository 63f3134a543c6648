// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "base/property.h"
#include "overlay/masks.h"

namespace clvideo {

enum class MaskStyle { Pixelate, Fill };

struct OverlaySettings {
    bool hides(GQuark label) const;

    bool boxes = true;
    bool captions = true;
    guint lineWidth = 2;
    std::string font = "Sans 10";
    MaskStyle style = MaskStyle::Pixelate;
    guint32 maskColor = 0xff000000;

    std::string masksText;
    // Each new value of the property is a new object here.
    std::shared_ptr<const std::vector<overlay::Polygon>> masks;
    // This says why the text is bad. Only an element that is stopped takes such a text, and it then
    // cannot start.
    std::string masksFault;
    bool started = false;

    std::string labelsText;
    std::vector<std::string> hiddenLabels;
};

void addOverlayProperties(const Properties<OverlaySettings> &properties);

} // namespace clvideo
