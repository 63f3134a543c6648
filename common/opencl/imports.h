// SPDX-License-Identifier: LGPL-2.1-or-later
// The routes by which a device uses someone else's memory in place.
#pragma once

#include "opencl/device.h"
#include "opencl/external_memory.h"

namespace clvideo::opencl {

// Returns the device's routes, in the order in which they are tried.
std::vector<Route> importRoutes(const Device &device);

// Returns whether any route is worth trying for this memory.
bool mayImport(const Device &device, const ImportSource &source);

// Takes the first route that the driver accepts, or returns null. It runs on a QueueThread.
std::shared_ptr<Import> importMemory(Queue &queue, const Device &device,
                                     const ImportSource &source);

} // namespace clvideo::opencl
