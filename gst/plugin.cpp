// SPDX-License-Identifier: LGPL-2.1-or-later
// The elements are in the library, so that applications can share their memory and contexts.
#include "elements/features.h"

#define PACKAGE "gst-clvideo"

GST_PLUGIN_DEFINE(GST_VERSION_MAJOR, GST_VERSION_MINOR, clvideo,
                  "Video processing on OpenCL and SIMD", clvideo::registerFeatures, CLVIDEO_VERSION,
                  "LGPL", PACKAGE, PACKAGE)
