// SPDX-License-Identifier: LGPL-2.1-or-later
// Highway's configuration. Include this before any of Highway's headers.
#pragma once

// Scalable vectors cannot be members of a struct. Processors with SVE run the NEON code.
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)

// Highway asks for VFPv4 before it uses 32-bit NEON. The Cortex-A9 lacks that, and our code needs
// none, as `tools/test arm` shows.
#if defined(__arm__) && defined(__ARM_NEON)
#define HWY_COMPILE_ONLY_STATIC
#define HWY_BROKEN_ARM7_WITHOUT_VFP4 0
#endif

namespace clvideo::cpu {

// The instruction set that the CPU path uses on this machine, such as "AVX2" or "NEON".
const char *simdTargetName();

// Whether the compiler optimised it. If not, it is ten times as slow or more.
bool optimised();

} // namespace clvideo::cpu
