// SPDX-License-Identifier: LGPL-2.1-or-later
// The GstContext through which elements agree on a device. It carries an application's own OpenCL
// context, or else only the choice of device. Elements that choose one device share its context.
#pragma once

#include "base/ref.h"
#include "schedule/device_config.h"

// An element with this interface, such as clcontext, chooses the device for the others.
struct GstClVideoChooserInterface {
    GTypeInterface parent;
    GstContext *(*choice)(GstElement *element); // Returns a new, writable context.
};

GType gst_clvideo_chooser_get_type();

namespace clvideo {

constexpr const char *kContextType = "gst.clvideo.context";

Ref<GstContext> newContext(const DeviceConfig &config);
DeviceConfig deviceConfigOf(const GstContext *context);

// Follows the contexts that one element is given, and chooses its device. The element's object lock
// guards it.
class ContextTracker {
public:
    // Call this from the element's set_context().
    void note(GstElement *element, GstContext *context);

    // Chooses in the order that docs/backends.md gives, and may post messages to ask for a context
    // or to announce one. `named` is the element's own `device` property.
    DeviceConfig chooseDevice(GstElement *element, const std::string &named);

private:
    // GstElement's own list would not let a later context replace a persistent one.
    Ref<GstContext> last_;
    guint pipeline_ = 0;
};

// Answers a query for our context with the one that the element holds, if any.
bool answerContextQuery(GstElement *element, GstQuery *query);

} // namespace clvideo
