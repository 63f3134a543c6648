// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "base/scaler.h"

namespace clvideo {

// Chooses a size and a pixel aspect ratio that the structure allows, as videoscale does. The shape
// on the screen matters most, then the height, and then the width.
PictureShape chooseShape(const GstStructure *allowed, const PictureShape &shown);

} // namespace clvideo
