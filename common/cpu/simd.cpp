// SPDX-License-Identifier: LGPL-2.1-or-later
#include "cpu/simd.h"

#include <hwy/targets.h>

namespace clvideo::cpu {

const char *simdTargetName()
{
    // Better targets have lower bits.
    const int64_t usable = hwy::SupportedTargets() & HWY_TARGETS;
    return hwy::TargetName(usable & -usable);
}

} // namespace clvideo::cpu
