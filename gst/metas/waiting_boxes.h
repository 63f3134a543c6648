// SPDX-License-Identifier: LGPL-2.1-or-later
// Boxes must not be drawn on pixels that a later element analyses. Until the last such element has
// seen the frame, they wait in a meta, which follows the picture as it is converted and scaled.
#pragma once

#include "detection/detection.h"
#include "image/picture_map.h"

#include <gst/gst.h>

namespace clvideo {

// Returns whether an element on any branch after this source pad needs frames without boxes.
bool downstreamNeedsCleanFrames(GstPad *source);
// Returns whether the query is the one above. Such an element answers it by returning true.
bool isCleanFramesQuery(GstQuery *query);

GType waitingBoxesApi();

// In these functions, `picture` is the part of the stored frame that its caps describe. Boxes count
// from its corner. A buffer that is changed must be writable.

void addWaitingBoxes(GstBuffer *frame, const Rect &picture, detection::Detections boxes);
// Returns those that show in the picture.
detection::Detections waitingBoxesOf(GstBuffer *frame, const Rect &picture);
void removeWaitingBoxes(GstBuffer *frame);
// Adds the boxes of one such meta to `output`, at their new places.
void moveWaitingBoxes(const GstMeta *meta, const Rect &picture, const PictureMap &map,
                      GstBuffer *output, const Rect &outPicture);

} // namespace clvideo
