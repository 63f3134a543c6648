// SPDX-License-Identifier: LGPL-2.1-or-later
// Metas that describe places in a frame follow the picture when it is cropped, turned and scaled.
#pragma once

#include "image/transform.h"

#include <gst/gst.h>

namespace clvideo {

// How the picture has moved from an input buffer to an output buffer.
struct PictureMove {
    Transform transform;
    Rect inFrame; // This is the whole stored input.
    Rect outFrame;
    // This is the part of the stored input that its caps describe. cltemplatematch counts from its
    // corner.
    Rect capsPicture;
};

// Returns whether a meta of this API is for moveMetas(), and must not simply be copied.
bool metaDependsOnGeometry(GType api);

// Adds those metas of `input` to `output`, at their new places. A meta is dropped if it lies wholly
// outside, or if it cannot be moved.
void moveMetas(GstBuffer *input, GstBuffer *output, const PictureMove &move);

} // namespace clvideo
