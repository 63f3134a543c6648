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

// Returns the allocator for buffers that leave through this pad: `own`, or one of dmabufs if the
// caps promise those. It is null if they cannot be had, for the reason below.
Ref<GstAllocator> allocatorForCopies(GstPad *source, GstAllocator *own);
constexpr const char *kNoDmabufCopy = "Nothing is drawn on a dmabuf that is shared or read-only, "
                                      "since a copy needs /dev/dma_heap or /dev/udmabuf";

// Returns a buffer with the same size and metas, but not the pixels.
Ref<GstBuffer> blankCopy(GstBuffer *buffer, GstAllocator *allocator);
// Returns a copy of the pixels and metas, in memory from `allocator`. Throws LostFrame.
Ref<GstBuffer> copyPixels(GstBuffer *buffer, GstAllocator *allocator);

} // namespace clvideo
