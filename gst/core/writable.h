// SPDX-License-Identifier: LGPL-2.1-or-later
// Changing a buffer that others may hold too, as after a tee.
#pragma once

#include "core/ref.h"

namespace clvideo {

// The buffer, or one with the same memory whose metas may be changed.
Ref<GstBuffer> withOwnMetas(Ref<GstBuffer> buffer);

// Whether nobody else can see the buffer or its memory.
bool pixelsAreOwn(GstBuffer *buffer);

// Into memory from `allocator`. Throws LostFrame.
Ref<GstBuffer> copyPixels(GstBuffer *buffer, GstAllocator *allocator);

} // namespace clvideo
