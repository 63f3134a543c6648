// SPDX-License-Identifier: LGPL-2.1-or-later
// The helper's side of common/opencl/probe_protocol.h.
#pragma once

namespace clvideo::opencl {

// Returns whether these are the arguments that the engine of this release gives its helper.
bool calledAsHelper(int argc, char **argv);

// Serves the library, and returns the program's exit status.
int runHelper(char **argv);

} // namespace clvideo::opencl
