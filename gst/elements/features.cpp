// SPDX-License-Identifier: LGPL-2.1-or-later
// GStreamer 1.14 declares its tracer API only if this macro is defined.
#define GST_USE_UNSTABLE_API

#include "elements/features.h"

#include "base/exit_guard.h"
#include "base/messages.h"
#include "base/tracer.h"
#include "elements/elements.h"

GType gst_cl_context_get_type();

// No OpenCL call belongs here: on some boards, starting the platform can end the process.
gboolean clvideo::registerFeatures(GstPlugin *plugin)
{
    initDebugLog();
    guardExitOnMainThread();
    for (const ElementInfo &element : elements()) {
        if (!gst_element_register(plugin, element.name, GST_RANK_NONE, element.type()))
            return FALSE;
    }
    return gst_element_register(plugin, "clcontext", GST_RANK_NONE, gst_cl_context_get_type()) &&
           gst_tracer_register(plugin, "clvideo", gst_clvideo_tracer_get_type());
}
