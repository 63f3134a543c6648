// SPDX-License-Identifier: LGPL-2.1-or-later
// Tells the user of problems, and keeps exceptions out of GStreamer's C.
#pragma once

#include <gst/gst.h>

#include <exception>
#include <string>

GST_DEBUG_CATEGORY_EXTERN(clvideo_debug);
#define GST_CAT_DEFAULT clvideo_debug

namespace clvideo {

// The text is the message itself, not its debug string, since that is what applications show.
void postWarning(gpointer element, GQuark domain, gint code, const std::string &text);
void postError(gpointer element, GQuark domain, gint code, const char *text);
// Warns that a setting cannot be followed.
void postBadSetting(gpointer element, const std::string &text);

// Returns the exception's text for the user. It is valid for as long as the exception is.
const char *describeError(const std::exception &error);
// Posts the exception as an error. If memory has run out, the text names the input's caps.
void postException(gpointer element, const std::exception &error);

// Registers the debug categories, and connects the engine's log to them.
void initDebugLog();

// Runs the body of a callback. If it throws, posts an error and returns `failed`.
template <typename Result, typename Body>
Result guarded(gpointer element, Result failed, const Body &body) noexcept
{
    try {
        return body();
    } catch (const std::exception &error) {
        postException(element, error);
        return failed;
    }
}

template <typename Body>
void guarded(gpointer element, const Body &body) noexcept
{
    guarded(element, false, [&] {
        body();
        return true;
    });
}

} // namespace clvideo
