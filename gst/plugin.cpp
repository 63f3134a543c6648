// SPDX-License-Identifier: LGPL-2.1-or-later
// All else is in the library, where applications can reach the same memory and contexts.
#include "elements/features.h"

#define PACKAGE "gst-clvideo"

GST_PLUGIN_DEFINE(GST_VERSION_MAJOR, GST_VERSION_MINOR, clvideo,
                  "Video processing on OpenCL and SIMD", clvideo::registerFeatures, CLVIDEO_VERSION,
                  "LGPL", PACKAGE, PACKAGE)
