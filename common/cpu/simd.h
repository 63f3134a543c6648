// SPDX-License-Identifier: LGPL-2.1-or-later
// Highway's configuration. Include this before any of Highway's headers.
#pragma once

// Scalable vectors cannot be members of a struct. Processors with SVE run the NEON code.
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)

// Where the compiler may assume NEON, that is the one target. Choosing at run time, Highway would
// ask for VFPv4 or AES, which an i.MX6 and a Raspberry Pi 4 lack, and our code does not need.
#ifdef __ARM_NEON
#define HWY_COMPILE_ONLY_STATIC
#define HWY_BROKEN_ARM7_WITHOUT_VFP4 0
// The one switch for that choice which every version of Highway has.
#define TOOLCHAIN_MISS_SYS_AUXV_H
#endif

namespace clvideo::cpu {

// The instruction set that the CPU path uses on this machine, such as "AVX2" or "NEON".
const char *simdTargetName();

// Whether the compiler optimised it. If not, it is ten times as slow or more.
bool optimised();

} // namespace clvideo::cpu
