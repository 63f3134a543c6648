// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "core/ref.h"
#include "schedule/statistics.h"

namespace clvideo {

// The value of the stats property.
Ref<GstStructure> statsStructure(const Statistics &statistics,
                                 const opencl::ElementCounters &counters);

} // namespace clvideo
