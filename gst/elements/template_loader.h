// SPDX-License-Identifier: LGPL-2.1-or-later
// These functions make templates from files and from samples. Both throw a std::exception whose
// text is meant for the user.
#pragma once

#include "match/controls.h"

#include <gst/gst.h>

namespace clvideo {

std::shared_ptr<const match::Template> loadTemplate(const std::string &path);
std::shared_ptr<const match::Template> templateFromSample(const std::string &name,
                                                          GstSample *sample);

} // namespace clvideo
