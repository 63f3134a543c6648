// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "schedule/operation.h"
#include "yuv2rgb/arithmetic.h"

namespace clvideo::yuv2rgb {

std::unique_ptr<Launcher> makeLauncher(const Plan &plan, opencl::Builder &builder);

} // namespace clvideo::yuv2rgb
