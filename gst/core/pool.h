// SPDX-License-Identifier: LGPL-2.1-or-later
// A pool of our memory. For raw video it has video meta and alignment as the stock one does.
#pragma once

#include "core/ref.h"

namespace clvideo {

// The pool uses `allocator` whatever its configuration names.
Ref<GstBufferPool> newPool(GstAllocator *allocator);

bool isOurPool(GstBufferPool *pool);

} // namespace clvideo
