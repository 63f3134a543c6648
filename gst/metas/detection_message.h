// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "base/ref.h"
#include "image/image.h"

#include <gst/base/gstbasetransform.h>

#include <vector>

namespace clvideo {

// Sets the guint fields x, y, width and height.
void setBoxFields(GstStructure *structure, const Rect &box);

// Sets a field to a GstValueArray of the entries.
void setStructures(GstStructure *structure, const char *field,
                   std::vector<Ref<GstStructure>> entries);

// Builds the element message that tells the application what was detected in one frame. Use it on
// the streaming thread, because it reads the element's segment.
class DetectionMessage {
public:
    // The message starts with the frame's timestamp, running-time and stream-time in nanoseconds,
    // and with `truncated`. The element must outlive this object.
    DetectionMessage(GstBaseTransform *element, const char *name, const GstBuffer *frame,
                     bool truncated);

    // The caller may add fields to this structure. The message owns it.
    GstStructure *fields() const { return fields_.get(); }

    // Adds the entries as a GstValueArray field, and posts the message on the element's bus.
    void post(const char *arrayName, std::vector<Ref<GstStructure>> entries) &&;

private:
    GstElement *element_;
    Ref<GstStructure> fields_;
};

} // namespace clvideo
