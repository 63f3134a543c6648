// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <gst/gst.h>

#include <string>

namespace clvideo::doctor {

// Names the setting that would save the most time in one of our elements, after it has run, and
// says what that changes. The text is empty if there is none.
std::string settingAdviceFor(GstElement *element);

} // namespace clvideo::doctor
