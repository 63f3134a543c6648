// SPDX-License-Identifier: LGPL-2.1-or-later
// clconvertscale's caps. It negotiates as videoconvertscale does.
#pragma once

#include "caps/color_space_caps.h"
#include "caps/size_fixation.h"

namespace clvideo {

// What a scaling element chooses its output caps from. The caps are plain.
struct OutputRequest {
    const GstCaps *in;
    const GstCaps *choices; // Downstream allows these.
    const GstCaps *current; // The frames so far have had these caps. Null at first.
    PictureShape shown;     // This is the input after the crop and the turn.
    Rect picture;           // This is the latest picture's place in its stored frame.
    Framing framing;        // Its output aspect is not known yet.
    ColorManagement management;
};

struct OutputChoice {
    Ref<GstCaps> caps; // These are fixed, or empty if none of the choices will do.
    // If the size does not follow the input's, a new crop renegotiates nothing.
    bool sizeIsFixed = false;
};

// Returns the plain caps that the other pad can have, if the pad of this direction has `caps`.
Ref<GstCaps> scaledCaps(const GstCaps *caps, GstPadDirection direction, const Framing &framing);

// Chooses the format that loses least, then the size, the field order and the colorimetry.
OutputChoice chooseScaledCaps(const OutputRequest &request);

// Returns whether two fixed caps differ only in ways that change no byte of a frame, apart from
// their colour spaces.
bool haveSameBytes(const GstCaps *in, const GstCaps *out);

} // namespace clvideo
