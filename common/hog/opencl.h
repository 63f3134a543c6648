// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "hog/arithmetic.h"
#include "schedule/operation.h"

namespace clvideo::hog {

std::unique_ptr<Launcher> makeLauncher(const Plan &plan, opencl::Builder &builder);

} // namespace clvideo::hog
