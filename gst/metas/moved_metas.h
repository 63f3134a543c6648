// SPDX-License-Identifier: LGPL-2.1-or-later
// Metas that describe places in a frame follow the picture when it is cropped, turned and scaled.
#pragma once

#include "metas/picture_move.h"

namespace clvideo {

// Returns whether a meta of this API is for moveMetas(), and must not simply be copied.
bool metaDependsOnGeometry(GType api);

// Adds those metas of `input` to `output`, at their new places. A meta is dropped if it lies wholly
// outside, or if it cannot be moved.
void moveMetas(GstBuffer *input, GstBuffer *output, const PictureMove &move);

// Does the same with only the detections, for an output that shows several inputs. A region whose
// id the output has already gets a new one.
void mergeDetections(GstBuffer *input, GstBuffer *output, const PictureMove &move);

} // namespace clvideo
