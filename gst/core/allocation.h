// SPDX-License-Identifier: LGPL-2.1-or-later
// Both sides of the allocation query, for frames of `size` bytes.
#pragma once

#include <gst/gst.h>

namespace clvideo {

// Offers upstream our pool and allocator, unless the query has some.
bool proposeMemory(GstQuery *query, GstAllocator *allocator, gsize size);

// Offers those, and the metas that we read or that `downstream` takes.
bool proposeAllocation(GstQuery *query, GstQuery *downstream, GstAllocator *allocator, gsize size);

// Leaves a configured pool first in the query: downstream's if it will do, else ours. That holds
// dmabufs where downstream asks for them, and else memory from `allocator`.
bool decideAllocation(GstQuery *query, GstAllocator *allocator, gsize size);

} // namespace clvideo
