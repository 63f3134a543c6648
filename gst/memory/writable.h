// SPDX-License-Identifier: LGPL-2.1-or-later
// These functions help to change a buffer that others may also hold, for example after a tee.
#pragma once

#include "base/ref.h"

namespace clvideo {

// Returns the buffer if it is writable, or else a copy that shares its memory. The caller may
// change the metas of the result. Throws LostFrame.
Ref<GstBuffer> withOwnMetas(Ref<GstBuffer> buffer);

// Returns whether the buffer and all of its memory are writable, and so not shared.
bool pixelsAreOwn(GstBuffer *buffer);

// Returns a copy of the pixels and metas, in memory from `allocator`. Throws LostFrame.
Ref<GstBuffer> copyPixels(GstBuffer *buffer, GstAllocator *allocator);

} // namespace clvideo
