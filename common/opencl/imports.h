// SPDX-License-Identifier: LGPL-2.1-or-later
// The routes by which a device uses someone else's memory in place.
#pragma once

#include "opencl/device.h"
#include "opencl/external_memory.h"

namespace clvideo::opencl {

// In the order in which they are tried.
std::vector<Route> importRoutes(const Device &device);

// Whether any is worth trying for this memory.
bool mayImport(const Device &device, const Source &source);

// By the first route that the driver accepts, else null. Runs on a lane.
std::shared_ptr<Import> importMemory(Queue &queue, const Device &device, const Source &source);

} // namespace clvideo::opencl
