// SPDX-License-Identifier: LGPL-2.1-or-later
// The ways in which an application changes cltemplatematch's templates. Any thread may call them.
// What is refused is a warning on the element's bus.
#pragma once

#include "core/filter.h"
#include "match/controls.h"

namespace clvideo {

void replaceTemplates(GstClVideoFilter *element, match::Controls &controls,
                      const std::vector<std::string> &files);

bool addTemplate(GstClVideoFilter *element, match::Controls &controls, const std::string &name,
                 GstSample *sample);

} // namespace clvideo
