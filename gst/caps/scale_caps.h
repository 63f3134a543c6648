// SPDX-License-Identifier: LGPL-2.1-or-later
// clconvertscale's caps. It negotiates as videoconvertscale does.
#pragma once

#include "base/scaler.h"

namespace clvideo {

// Returns the plain caps that the other pad can have, if the pad of this direction has `caps`.
Ref<GstCaps> scaledCaps(const GstCaps *caps, GstPadDirection direction,
                        const convert::Framing &framing);

// Chooses the format that loses least, then the size, the field order and the colorimetry.
OutputChoice chooseScaledCaps(const OutputRequest &request);

// Returns whether two fixed caps differ only in ways that change no byte of a frame.
bool haveSameBytes(const GstCaps *in, const GstCaps *out);

} // namespace clvideo
