// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <memory>

namespace clvideo {

// Returns whether `pointer` is the object's only owner. If it is, the caller also sees all that the
// earlier owners did to the object on other threads. No weak pointer may refer to the object.
template <typename T>
bool isSoleOwner(const std::shared_ptr<T> &pointer)
{
    if (pointer.use_count() != 1)
        return false;
    // use_count() orders no memory, but dropping a reference does, since it may have to destroy the
    // object. A fence would also do, but ThreadSanitizer does not understand fences.
    std::shared_ptr<T>(pointer).reset();
    return true;
}

} // namespace clvideo
