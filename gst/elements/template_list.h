// SPDX-License-Identifier: LGPL-2.1-or-later
// These functions change cltemplatematch's templates, and any thread may call them. When they
// refuse a template, they post a warning on the element's bus.
#pragma once

#include "core/filter.h"
#include "match/controls.h"

namespace clvideo {

// Replaces all templates by those in the files. A file that does not load keeps its index.
void replaceTemplates(GstClVideoFilter *element, match::Controls &controls,
                      const std::vector<std::string> &files);

// Appends a copy of the sample's picture, and returns whether it could. The caller keeps `sample`.
bool addTemplate(GstClVideoFilter *element, match::Controls &controls, const std::string &name,
                 GstSample *sample);

} // namespace clvideo
