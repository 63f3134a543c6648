// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "chain/request.h"
#include "debayer/parameters.h"
#include "schedule/operation.h"

namespace clvideo::debayer {

// Builds the kernels for a Demosaicer with these parameters.
std::unique_ptr<Launcher> makeLauncher(const Parameters &parameters, const chain::Request &request,
                                       opencl::Builder &builder);

} // namespace clvideo::debayer
