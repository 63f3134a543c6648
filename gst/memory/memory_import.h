// SPDX-License-Identifier: LGPL-2.1-or-later
// Presents memory that is not ours to the engine. Mappings and imports are kept on the GstMemory
// itself, because a descriptor's number or an address may soon belong to another buffer.
#pragma once

#include "opencl/external_memory.h"

#include <gst/gst.h>

namespace clvideo {

// Returns null for memory of any other kind. Throws std::system_error.
dmabuf::Buffer *dmabufOf(GstMemory *memory);

// Returns null for memory that no device could use in place. Throws std::system_error.
opencl::ExternalMemory *externalMemoryOf(GstMemory *memory);

// Returns whether the memory comes from a driver, whose mapping may bypass the CPU's caches.
bool mayBeUncached(GstMemory *memory);

} // namespace clvideo
