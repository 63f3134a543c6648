// SPDX-License-Identifier: LGPL-2.1-or-later
// Says how a picture must be turned, from `video-direction` or from the stream's tags.
#pragma once

#include "base/ref.h"
#include "image/transform.h"

#include <gst/video/video.h>

#include <optional>
#include <string>

namespace clvideo {

// Returns the identity for `auto` and `custom`.
Orientation orientationOf(GstVideoOrientationMethod direction);

// Follows the image-orientation tag, as GStreamer 1.28's videoflip does. It also sees to it that
// downstream has the tag only while the element does not follow it, so that no picture is turned
// twice. It belongs to the streaming thread.
class OrientationTags {
public:
    Orientation orientation() const;

    void noteStreamStart(GstEvent *event);
    // Takes a tag event from upstream, and returns the one that goes downstream.
    Ref<GstEvent> noteTags(Ref<GstEvent> event, bool follows);
    // Sends the tags again if the element has started or stopped following them.
    void updateDownstream(GstPad *srcpad, bool follows);

private:
    // Each tag event replaces the previous one of its scope.
    struct Scope {
        Ref<GstEvent> event;
        std::optional<Orientation> orientation;
        bool takenOff = false;
    };

    Ref<GstEvent> eventForDownstream(Scope &scope, bool follows);

    std::optional<std::string> streamId_;
    Scope global_;
    Scope stream_;
    bool downstreamHeardOfATurn_ = false;
};

} // namespace clvideo
