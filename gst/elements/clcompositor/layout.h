// SPDX-License-Identifier: LGPL-2.1-or-later
// Where the pictures go in the output. A picture's shape is that after its crop and its turn.
#pragma once

#include "elements/clcompositor/settings.h"

namespace clvideo::compositor {

// Returns the place that the stock compositor gives a picture. It may be empty.
Rect manualPlace(const PictureShape &picture, const PadSettings &pad, const Settings &settings,
                 PixelAspect outAspect);

// Returns the size that an output needs for that place, and for the margins around it.
Size manualExtent(const PictureShape &picture, const PadSettings &pad, const Settings &settings,
                  PixelAspect outAspect);

class Arranger {
public:
    Arranger(const Settings &settings, size_t pads, const PixelFormat &format,
             const PictureShape &out);

    // Returns the place for the pad with this index in zorder. It starts on a chroma sample.
    Rect placeOf(size_t index, const PictureShape &picture, const PadSettings &pad) const;

private:
    const Settings &settings_;
    const Size sample_; // These are the pixels of a chroma sample.
    const PixelAspect aspect_;
    int columns_;
    Size cell_;
};

} // namespace clvideo::compositor
