// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "core/ref.h"

namespace clvideo {

// A GstDmaBufAllocator that can allocate, where dmabuf::canAllocate().
Ref<GstAllocator> newDmabufAllocator();

} // namespace clvideo
