// SPDX-License-Identifier: LGPL-2.1-or-later
// These functions change cltemplatematch's templates, and any thread may call them. When they
// refuse a template, they post a warning on the element's bus.
#pragma once

#include "base/filter.h"
#include "caps/video_format.h"
#include "match/controls.h"

namespace clvideo {

// Replaces all templates by those in the files. A file that does not load keeps its index.
void replaceTemplates(GstClVideoFilter *element, match::Controls &controls,
                      const std::vector<std::string> &files);

// Appends a copy of the sample's picture, and returns whether it could. The caller keeps `sample`.
bool addTemplate(GstClVideoFilter *element, match::Controls &controls, const std::string &name,
                 GstSample *sample);

// Asks for a template to be cut from the next frame. Returns false if that is sure to fail.
bool requestCut(GstClVideoFilter *element, match::Controls &controls, const std::string &name,
                guint x, guint y, guint width, guint height);
// Cuts the templates that were asked for, and posts template_taught for each. Call it on the
// streaming thread. Throws LostFrame, and the requests then wait for the next frame.
void cutTemplates(GstClVideoFilter *element, match::Controls &controls, Frame &frame,
                  const VideoFormat &format);

// Removes every template with this name, also one that is still to be cut. The others keep their
// index. Returns whether there was any.
bool removeTemplates(match::Controls &controls, const std::string &name);
// Returns the last template with this name, or null.
Ref<GstSample> fetchTemplate(match::Controls &controls, const std::string &name);

} // namespace clvideo
