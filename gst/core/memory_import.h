// SPDX-License-Identifier: LGPL-2.1-or-later
// Memory that is not ours, as the engine sees it. What it learns is kept on the GstMemory itself,
// since a descriptor's number or an address may next be another's.
#pragma once

#include "opencl/external_memory.h"

#include <gst/gst.h>

namespace clvideo {

// Null for memory of any other kind. Throws std::system_error.
dmabuf::Buffer *dmabufOf(GstMemory *memory);

// Null for memory that no device could use in place. Throws std::system_error.
opencl::ExternalMemory *externalMemoryOf(GstMemory *memory);

// Whether it comes from a driver, whose mapping may bypass the CPU's caches.
bool mayBeUncached(GstMemory *memory);

} // namespace clvideo
