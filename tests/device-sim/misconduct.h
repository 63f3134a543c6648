// SPDX-License-Identifier: LGPL-2.1-or-later
// These functions imitate the effects of real drivers on the whole process. Environment variables
// control them, so that they also work in child processes. See docs/testing.md.
#pragma once

#include <string>

namespace clvideo::test {

// The simulator calls these when the driver starts, and when it is about to build or launch.
void misbehaveOnStart();
void misbehaveOnBuild(const std::string &source, const std::string &options);
void misbehaveOnLaunch();

} // namespace clvideo::test
