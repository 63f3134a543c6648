// SPDX-License-Identifier: LGPL-2.1-or-later
// These functions allocate dmabufs from a dma-heap, or else from udmabuf.
#pragma once

#include "base/descriptor.h"

namespace clvideo::dmabuf {

// Returns whether this process may use a dma-heap or udmabuf.
bool canAllocate();

// Returns a zeroed dmabuf of `size` bytes, rounded up to whole pages. Throws std::system_error.
Descriptor allocate(size_t size);

} // namespace clvideo::dmabuf
