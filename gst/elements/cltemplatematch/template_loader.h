// SPDX-License-Identifier: LGPL-2.1-or-later
// These functions make templates from files, samples and frames. They throw a std::exception whose
// text is meant for the user.
#pragma once

#include "base/ref.h"
#include "caps/video_format.h"
#include "match/template.h"

namespace clvideo {

// Throws if no template can have this size.
void checkTemplateSize(int64_t width, int64_t height);
// Returns the name as templates have it. Messages hold only UTF-8, and a file's name need not be.
std::string templateName(const std::string &given);

std::shared_ptr<const match::Template> loadTemplate(const std::string &path);
std::shared_ptr<const match::Template> templateFromSample(const std::string &name,
                                                          GstSample *sample);
// Copies `area` of the frame's picture. The template is opaque, whatever the frame's alpha is.
std::shared_ptr<const match::Template> templateFromFrame(const std::string &name, HostImage frame,
                                                         const VideoFormat &format, Rect area);

// Returns a copy of the template's picture, as RGBA.
Ref<GstSample> sampleOf(const match::Template &picture);

} // namespace clvideo
