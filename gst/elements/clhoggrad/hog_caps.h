// SPDX-License-Identifier: LGPL-2.1-or-later
// This file defines clhoggrad's caps, and the buffer layouts of gradients and blocks.
#pragma once

#include "base/ref.h"
#include "hog/parameters.h"
#include "memory/buffer_format.h"

namespace clvideo {

// Returns the output caps for all possible settings, in order of preference.
Ref<GstCaps> hogSourceCaps();

// These functions transform caps from input to output and back, for the given settings.
Ref<GstCaps> hogOutputsFor(const GstCaps *video, const hog::Settings &settings);
Ref<GstCaps> hogInputsFor(const GstCaps *outputs, const hog::Settings &settings);

// Returns the kind of output that the first structure names.
hog::Output hogOutputOf(const GstCaps *caps);
// Returns `settings`, overridden by the fields of fixed caps, so that a buffer always agrees with
// its caps.
hog::Settings hogSettingsOf(const GstCaps *caps, hog::Settings settings);

// Describes buffers of gradients or blocks. Throws std::invalid_argument if the caps have no valid
// size.
TightFormat hogFormatOf(const GstCaps *caps);

} // namespace clvideo
