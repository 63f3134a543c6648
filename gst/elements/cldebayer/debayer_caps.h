// SPDX-License-Identifier: LGPL-2.1-or-later
// The caps that cldebayer takes and makes. All caps here are plain.
#pragma once

#include "caps/size_fixation.h"
#include "elements/cldebayer/bayer_format.h"

namespace clvideo {

Ref<GstCaps> debayerOutputCaps();

// Returns what can be made from the input caps `in`. The sizes that need no scaling come first.
Ref<GstCaps> debayerOutputsFor(const GstCaps *in, const RawOptions &options);
// Returns the inputs from which the output caps `out` can be made, given what upstream offers.
// The sizes that need no scaling come first, and Bayer comes before grey.
Ref<GstCaps> debayerInputsFor(const GstCaps *out, const RawOptions &options, const GstCaps *offer,
                              bool forcesMono);

// These two take caps in any form. The first returns those of the element's outputs that need no
// scaling, for a picture of this size.
Ref<GstCaps> unscaledOf(const GstCaps *outputs, const GstCaps *in, const Rect &size);
bool hasOnlySize(const GstCaps *caps, const Rect &size);

// Returns fixed caps from among downstream's choices, for the input caps `in` and a picture of this
// size. They are empty if no choice will do. `mono` is the format of a mono sensor, or null.
Ref<GstCaps> chooseDebayerOutput(const GstCaps *in, const GstCaps *choices, const Rect &size,
                                 const debayer::RawFormat *mono);

} // namespace clvideo
