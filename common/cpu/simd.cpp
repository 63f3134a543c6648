// SPDX-License-Identifier: LGPL-2.1-or-later
#include "cpu/simd.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/simd.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

namespace clvideo::cpu::HWY_NAMESPACE {
namespace {

const char *ownName()
{
    return hwy::TargetName(HWY_TARGET);
}

} // namespace
} // namespace clvideo::cpu::HWY_NAMESPACE

#if HWY_ONCE
namespace clvideo::cpu {

HWY_EXPORT(ownName);

// hwy::SupportedTargets() would undo any limit that the process has set with DisableTargets().
const char *simdTargetName()
{
    return HWY_DYNAMIC_DISPATCH(ownName)();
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
#endif
