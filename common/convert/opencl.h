// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "convert/arithmetic.h"
#include "schedule/operation.h"

namespace clvideo::convert {

// Builds the kernels for a Converter with this plan.
std::unique_ptr<Launcher> makeLauncher(const Plan &plan, opencl::Builder &builder);

} // namespace clvideo::convert
