// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "hog/arithmetic.h"
#include "schedule/operation.h"

namespace clvideo::hog {

// Builds the kernels for `plan`, which the launcher copies. Throws opencl::DeviceError.
std::unique_ptr<Launcher> makeLauncher(const Plan &plan, opencl::Builder &builder);

} // namespace clvideo::hog
