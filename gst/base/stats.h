// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "base/ref.h"
#include "schedule/element_run.h"

namespace clvideo {

// Returns the value of the stats property.
Ref<GstStructure> statsStructure(const ElementRun &run);

} // namespace clvideo
