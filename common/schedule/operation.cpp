// SPDX-License-Identifier: LGPL-2.1-or-later
#include "schedule/operation.h"

#include <cstring>

namespace clvideo {

bool Operation::agrees(const HostImage &out, const Operation & /*twin*/,
                       const HostImage &twins) const
{
    for (int plane = 0; plane < out.planeCount; plane++) {
        for (int y = 0; y < out.planes[plane].rows; y++) {
            if (std::memcmp(out.row(plane, y), twins.row(plane, y), out.planes[plane].rowBytes) !=
                0)
                return false;
        }
    }
    return true;
}

} // namespace clvideo
