// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <gst/gst.h>

namespace clvideo {

// Registers the elements and the tracer.
gboolean registerFeatures(GstPlugin *plugin);

} // namespace clvideo
