// SPDX-License-Identifier: LGPL-2.1-or-later
#include "cpu/simd.h"

#include <hwy/targets.h>

namespace clvideo::cpu {

const char *simdTargetName()
{
    // With one target there is no dispatch, and Highway wrongly reports no NEON on a Cortex-A9.
    constexpr int64_t kBuilt = HWY_TARGETS;
    const int64_t usable = kBuilt == HWY_STATIC_TARGET ? kBuilt : hwy::SupportedTargets() & kBuilt;
    return hwy::TargetName(usable & -usable); // Better targets have lower bits.
}

bool optimised()
{
#ifdef __OPTIMIZE__
    return true;
#else
    return false;
#endif
}

} // namespace clvideo::cpu
