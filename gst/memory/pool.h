// SPDX-License-Identifier: LGPL-2.1-or-later
// This buffer pool holds our memory. For raw video, it supports video meta and alignment as
// GstVideoBufferPool does.
#pragma once

#include "base/ref.h"

namespace clvideo {

// The pool always uses `allocator`, even if its configuration names another one.
Ref<GstBufferPool> newPool(GstAllocator *allocator);

bool isOurPool(GstBufferPool *pool);

} // namespace clvideo
