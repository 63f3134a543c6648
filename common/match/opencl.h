// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "match/parameters.h"
#include "schedule/operation.h"

namespace clvideo::match {

// Builds the kernels for a Matcher with these parameters. Throws opencl::DeviceError.
std::unique_ptr<Launcher> makeLauncher(const Parameters &parameters, opencl::Builder &builder);

} // namespace clvideo::match
