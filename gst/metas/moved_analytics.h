// SPDX-License-Identifier: LGPL-2.1-or-later
// The entries of a GstAnalyticsRelationMeta follow the picture. A build without GstAnalytics knows
// no such meta.
#pragma once

#include "metas/picture_move.h"

namespace clvideo {

bool isAnalytics(GType api);

// Returns whether the meta's own transform function keeps more than moveAnalytics() would.
bool analyticsMoveThemselves(GstMeta *analytics, const PictureMove &move);

// Adds the entries of `input`'s meta to `output`, at their new places and with their relations.
void moveAnalytics(GstMeta *analytics, GstBuffer *input, GstBuffer *output,
                   const PictureMove &move);

} // namespace clvideo
