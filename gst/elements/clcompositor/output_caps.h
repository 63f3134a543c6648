// SPDX-License-Identifier: LGPL-2.1-or-later
// clcompositor's caps. It negotiates as the stock compositor does.
#pragma once

#include "elements/clcompositor/input.h"

namespace clvideo::compositor {

// An input that has caps.
struct Candidate {
    std::shared_ptr<const InputFormat> format;
    PadSettings settings;
    PictureShape shown;
};

// These return the caps of the pad templates.
Ref<GstCaps> inputCaps();
Ref<GstCaps> outputCaps();

// Answers a sink pad's caps query. The formats that downstream takes come first, after
// those with alpha if it takes any such.
Ref<GstCaps> inputCapsFor(GstPad *sink, GstPad *source, GstCaps *filter);

// Returns fixed caps from among downstream's choices, or else empty ones. The inputs are in zorder,
// and `current` may be null.
Ref<GstCaps> chooseOutputCaps(const std::vector<Candidate> &inputs, const Settings &settings,
                              GstCaps *choices, const GstCaps *current);

} // namespace clvideo::compositor
