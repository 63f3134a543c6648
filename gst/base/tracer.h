// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <gst/gst.h>

// Returns the type of the clvideo tracer. See docs/measuring.md.
GType gst_clvideo_tracer_get_type();
