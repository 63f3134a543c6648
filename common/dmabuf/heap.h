// SPDX-License-Identifier: LGPL-2.1-or-later
// New dmabufs, from a dma-heap or else from udmabuf.
#pragma once

#include "base/descriptor.h"

namespace clvideo::dmabuf {

// Whether this process may use either.
bool canAllocate();

// Zeroed, and in whole pages. Throws std::system_error.
Descriptor allocate(size_t size);

} // namespace clvideo::dmabuf
