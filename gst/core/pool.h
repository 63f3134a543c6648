// SPDX-License-Identifier: LGPL-2.1-or-later
// A GstVideoBufferPool of our memory, with video meta and alignment as the stock one has them.
#pragma once

#include "core/ref.h"

namespace clvideo {

// The pool uses `allocator` whatever its configuration names.
Ref<GstBufferPool> newPool(GstAllocator *allocator);

bool isOurPool(GstBufferPool *pool);

} // namespace clvideo
