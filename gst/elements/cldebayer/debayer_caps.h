// SPDX-License-Identifier: LGPL-2.1-or-later
// The caps that cldebayer takes and makes. All caps here are plain.
#pragma once

#include "elements/cldebayer/bayer_format.h"

namespace clvideo {

Ref<GstCaps> debayerOutputCaps();

// Returns what can be made from the input caps `in`.
Ref<GstCaps> debayerOutputsFor(const GstCaps *in, const RawOptions &options);
// Returns the inputs from which the output caps `out` can be made. Bayer comes before grey.
Ref<GstCaps> debayerInputsFor(const GstCaps *out, const RawOptions &options, bool withGrey);

// Returns whether the peer of this sink pad names Bayer among its caps.
bool upstreamOffersBayer(GstPad *sinkpad);

// Returns downstream's choices, each with the width and the height that are nearest to these.
Ref<GstCaps> withSizeNearest(const GstCaps *choices, const Rect &size);

// Returns fixed caps from among downstream's choices. `mono` is the format of a mono sensor, or
// null.
Ref<GstCaps> chooseDebayerOutput(const GstCaps *choices, const debayer::RawFormat *mono);

} // namespace clvideo
