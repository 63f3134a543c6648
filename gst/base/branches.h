// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "base/ref.h"

namespace clvideo {

// Returns downstream's choices for this pad. Before a tee, it leaves out the sizes that a branch
// only prefers: a preview's scaler would otherwise shrink a recording too.
Ref<GstCaps> fairToAllBranches(GstPad *srcpad, GstCaps *choices);

} // namespace clvideo
