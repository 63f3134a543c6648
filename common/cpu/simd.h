// SPDX-License-Identifier: LGPL-2.1-or-later
// Highway's configuration. Include this before any of Highway's headers.
#pragma once

// Scalable vectors cannot be members of a struct. Processors with SVE run the NEON code.
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)

namespace clvideo::cpu {

// The instruction set that the CPU path uses on this machine, such as "AVX2" or "NEON".
const char *simdTargetName();

} // namespace clvideo::cpu
