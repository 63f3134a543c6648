// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <gst/gst.h>

namespace clvideo {

// Whether a meta of this API is still true of the new buffer that an element makes from a frame.
bool metaPassesThrough(GType api);

} // namespace clvideo
