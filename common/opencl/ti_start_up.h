// SPDX-License-Identifier: LGPL-2.1-or-later
// TI's driver ends the process if something that it needs is missing when it starts.
#pragma once

#include <string>

namespace clvideo::opencl {

// Returns the path of TI's library, or an empty text if it is not loaded. Behind an ICD loader, it
// is not loaded before the first OpenCL call.
std::string tiLibrary();

// Says what would make TI's driver end the process, on the system under `root`. The text is empty
// if nothing would, or if the library is not loaded.
std::string tiObstacle(const std::string &root = "");

} // namespace clvideo::opencl
