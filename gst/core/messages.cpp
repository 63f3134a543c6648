// SPDX-License-Identifier: LGPL-2.1-or-later
#include "core/messages.h"

GST_DEBUG_CATEGORY(clvideo_debug);

namespace clvideo {
namespace {

void post(gpointer element, GstMessageType type, GQuark domain, gint code, const char *text)
{
    // Drivers and file names promise no encoding.
    gst_element_message_full(GST_ELEMENT(element), type, domain, code, g_utf8_make_valid(text, -1),
                             nullptr, "clvideo", "", 0);
}

} // namespace

void postWarning(gpointer element, GQuark domain, gint code, const std::string &text)
{
    GST_WARNING_OBJECT(element, "%s", text.c_str());
    post(element, GST_MESSAGE_WARNING, domain, code, text.c_str());
}

void postError(gpointer element, GQuark domain, gint code, const char *text)
{
    GST_ERROR_OBJECT(element, "%s", text);
    post(element, GST_MESSAGE_ERROR, domain, code, text);
}

} // namespace clvideo
