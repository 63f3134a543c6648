// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "base/ref.h"
#include "image/framing.h"

namespace clvideo {

// Returns the shape that fixed video caps give. Pixels are square unless the caps say otherwise.
PictureShape shapeOf(const GstCaps *caps);

// Chooses a size and a pixel aspect ratio that the structure allows, as videoscale does. The shape
// on the screen matters most, then the height, and then the width.
PictureShape chooseShape(const GstStructure *allowed, const PictureShape &shown);

// Narrows the caps to the best shape that `allowed` has, unless they rule it out.
bool narrowShape(Ref<GstCaps> &caps, const GstStructure *allowed, const PictureShape &shown);

bool fixesSize(const GstStructure *structure);
// Lets a structure that names a pixel aspect ratio have any.
void openPixelAspect(GstStructure *structure);

} // namespace clvideo
