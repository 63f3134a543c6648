// SPDX-License-Identifier: LGPL-2.1-or-later
// The base element's caps, in all their forms, from a subclass's plain ones.
#pragma once

#include "core/filter.h"

namespace clvideo {

// What the other pad can have, given `caps` on the pad of this direction.
Ref<GstCaps> capsAcross(GstClVideoFilter *filter, GstPadDirection direction, GstCaps *caps);
// What of capsAcross() to answer to a query that has a filter.
Ref<GstCaps> narrow(GstCaps *caps, GstCaps *filter, GstPadDirection direction);

// For fixed input caps, from among downstream's choices. Empty if none will do.
Ref<GstCaps> chooseOutputCaps(GstClVideoFilter *filter, GstCaps *in, Ref<GstCaps> choices);

} // namespace clvideo
