// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "convert/scale_parameters.h"
#include "schedule/operation.h"

namespace clvideo::convert {

// Builds a Scaler's kernels. Throws opencl::DeviceError.
std::unique_ptr<Launcher> makeScaleLauncher(const ScaleParameters &parameters,
                                            opencl::Builder &builder);

} // namespace clvideo::convert
