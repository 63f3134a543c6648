// SPDX-License-Identifier: LGPL-2.1-or-later
// Both sides of the allocation query, for frames of `size` bytes. The element is only for the log.
#pragma once

#include <gst/gst.h>

namespace clvideo {

// Offers upstream our pool and allocator, unless the query already has some.
bool proposeMemory(GstElement *element, GstQuery *query, GstAllocator *allocator, gsize size);

// Offers upstream the metas that we read, and those that we pass on and `downstream` takes.
void proposeMetas(GstQuery *query, GstQuery *downstream);

// Leaves a configured pool first in the query: downstream's if it is usable, or else ours. Ours
// holds dmabufs if downstream asks for them, and otherwise memory from `allocator`.
bool choosePool(GstElement *element, GstQuery *query, GstAllocator *allocator, gsize size);

} // namespace clvideo
