// SPDX-License-Identifier: LGPL-2.1-or-later
// Configures Highway. Include this before any of Highway's headers.
#pragma once

// Scalable vectors cannot be members of a struct. Processors with SVE run the NEON code.
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)

// Where the compiler may assume NEON, NEON is the only target. Highway's choice at run time would
// require VFPv4 or AES. An i.MX6 and a Raspberry Pi 4 lack those, and our code does not need them.
#ifdef __ARM_NEON
#define HWY_COMPILE_ONLY_STATIC
#define HWY_BROKEN_ARM7_WITHOUT_VFP4 0
// This is the only way to turn that choice off in every version of Highway.
#define TOOLCHAIN_MISS_SYS_AUXV_H
#endif

namespace clvideo::cpu {

// Returns the instruction set that the CPU path uses on this machine, such as "AVX2" or "NEON".
const char *simdTargetName();

// Returns whether the CPU path was compiled with optimisation. Without it, the code is at least ten
// times slower.
bool optimised();

} // namespace clvideo::cpu
