// SPDX-License-Identifier: LGPL-2.1-or-later
// What real drivers do to the whole process. Environment variables control it, so that it also
// happens in child processes. See docs/testing.md.
#pragma once

#include <string>

namespace clvideo::test {

// The simulator calls these when the driver starts, and when it is about to build or launch.
void misbehaveOnStart();
void misbehaveOnBuild(const std::string &source);
void misbehaveOnLaunch();

} // namespace clvideo::test
