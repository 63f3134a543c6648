// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "base/ref.h"

namespace clvideo {

// Returns a GstDmaBufAllocator that can allocate memory, provided that dmabuf::canAllocate().
Ref<GstAllocator> newDmabufAllocator();

} // namespace clvideo
