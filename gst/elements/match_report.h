// SPDX-License-Identifier: LGPL-2.1-or-later
// Telling applications and downstream elements of a frame's hits.
#pragma once

#include "match/query.h"

#include <gst/base/gstbasetransform.h>

namespace clvideo {

void postMatches(GstBaseTransform *element, GstBuffer *frame, const match::Findings &findings);

// `frame` must be writable.
void addMatchMetas(GstBuffer *frame, match::Method method, const std::vector<match::Hit> &hits);

} // namespace clvideo
