// SPDX-License-Identifier: LGPL-2.1-or-later
// GStreamer 1.14 declares its tracer API only if this macro is defined.
#define GST_USE_UNSTABLE_API

#include "elements/features.h"

#include "base/exit_guard.h"
#include "base/messages.h"
#include "base/tracer.h"
#include "elements/elements.h"

// No OpenCL call belongs here: on some boards, starting the platform can end the process.
gboolean clvideo::registerFeatures(GstPlugin *plugin)
{
    initDebugLog();
    guardExitOnMainThread();
    return gst_element_register(plugin, "clcontext", GST_RANK_NONE, gst_cl_context_get_type()) &&
           gst_element_register(plugin, "clconvertscale", GST_RANK_NONE,
                                gst_cl_convert_scale_get_type()) &&
           gst_element_register(plugin, "cldebayer", GST_RANK_NONE, gst_cl_debayer_get_type()) &&
           gst_element_register(plugin, "clhogdetect", GST_RANK_NONE,
                                gst_cl_hog_detect_get_type()) &&
           gst_element_register(plugin, "clhoggrad", GST_RANK_NONE, gst_cl_hog_grad_get_type()) &&
           gst_element_register(plugin, "cltemplatematch", GST_RANK_NONE,
                                gst_cl_template_match_get_type()) &&
           gst_element_register(plugin, "cltensor", GST_RANK_NONE, gst_cl_tensor_get_type()) &&
           gst_element_register(plugin, "clyuv2rgb", GST_RANK_NONE, gst_cl_yuv2rgb_get_type()) &&
           gst_tracer_register(plugin, "clvideo", gst_clvideo_tracer_get_type());
}
