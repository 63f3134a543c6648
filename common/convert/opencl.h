// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "chain/request.h"
#include "schedule/operation.h"

namespace clvideo::convert {

// Builds a Scaler's kernels. Throws opencl::DeviceError.
std::unique_ptr<Launcher> makeLauncher(const chain::Request &request, opencl::Builder &builder);

} // namespace clvideo::convert
