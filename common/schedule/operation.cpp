// SPDX-License-Identifier: LGPL-2.1-or-later
#include "schedule/operation.h"

#include <cstring>

namespace clvideo {

bool Operation::agrees(const HostImage &out, const Operation & /*other*/,
                       const HostImage &otherOut) const
{
    for (int plane = 0; plane < out.planeCount; plane++) {
        for (int y = 0; y < out.planes[plane].rows; y++) {
            if (std::memcmp(out.row(plane, y), otherOut.row(plane, y),
                            out.planes[plane].rowBytes) != 0)
                return false;
        }
    }
    return true;
}

} // namespace clvideo
