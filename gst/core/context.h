// SPDX-License-Identifier: LGPL-2.1-or-later
// The GstContext through which elements agree on a device. It carries an application's own OpenCL
// context, or else the choice alone: all who choose one device share its context.
#pragma once

#include "core/ref.h"
#include "schedule/device_config.h"

// An element that chooses for its neighbours.
struct GstClVideoChooserInterface {
    GTypeInterface parent;
    GstContext *(*choice)(GstElement *element); // Returns a new, writable context.
};

GType gst_clvideo_chooser_get_type();

namespace clvideo {

constexpr const char *kContextType = "gst.clvideo.context";

Ref<GstContext> newContext(const DeviceConfig &place);
DeviceConfig deviceConfigOf(const GstContext *context);

// A number for the element's pipeline. Unlike its address, no later pipeline gets the same.
guint pipelineId(GstElement *element);

// A context that was not announced in an element's own pipeline is the application's.
bool announcedIn(const GstContext *context, guint pipeline);

// Gives the application its chance to call gst_element_set_context().
void askForContext(GstElement *element);

// The choice of the nearest linked chooser, else of any in the pipeline, else the default.
Ref<GstContext> pipelineContext(GstElement *element);
void announceContext(GstElement *element, const Ref<GstContext> &context);

// Answers a query for our context with the one that the element holds, if any.
bool answerContextQuery(GstElement *element, GstQuery *query);

} // namespace clvideo
