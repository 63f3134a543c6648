// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <gst/gst.h>

namespace clvideo {

// Returns whether a meta of this API stays valid when it is copied from input to output.
bool metaPassesThrough(GType api);

} // namespace clvideo
