// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "overlay/sketch.h"
#include "overlay/sprite_maker.h"

#include <gst/video/video.h>

namespace clvideo {

// Draws the rectangles of GstVideoOverlayCompositionMeta, for one type of frame. A rectangle is
// converted once, for as long as each frame has it in the same place.
class Compositions {
public:
    explicit Compositions(const VideoType &frames) : format_(*frames.format), maker_(frames) {}

    // The rectangles count from `origin`. Returns false if one is too large or cannot be read, and
    // has been left out.
    [[nodiscard]] bool addTo(overlay::Sketch &sketch, GstBuffer *buffer, const Geometry &frame,
                             const Rect &origin);

private:
    struct Converted {
        guint seqnum;
        Rect place;
        Rect part;
        std::shared_ptr<const blend::Sprite> sprite;
    };

    bool add(overlay::Sketch &sketch, GstVideoOverlayRectangle *rectangle, const Geometry &frame,
             const Rect &origin);
    std::shared_ptr<const blend::Sprite> convert(GstVideoOverlayRectangle *rectangle,
                                                 const Rect &place, const Rect &part);

    const PixelFormat &format_;
    overlay::SpriteMaker maker_;
    std::vector<Converted> previous_;
    std::vector<Converted> current_;
};

} // namespace clvideo
