// SPDX-License-Identifier: LGPL-2.1-or-later
// What the library and its helper program, clvideo-probe, say to each other.
//
// The helper's arguments are our version and the cache's folder. It writes lines that start with
// kPrefix, followed by a keyword. Any other output is the driver's own. After kListed it reads one
// line, which has the index of the device to test. The library kills it when it has heard enough.
#pragma once

namespace clvideo::opencl::probe {

constexpr const char *kPrefix = "clvideo-probe: ";

constexpr const char *kStarted = "started";
constexpr const char *kDevice = "device"; // The type as a number, the index and the name follow.
constexpr const char *kListed = "listed";
constexpr const char *kBuilt = "built";
constexpr const char *kLibrary = "library"; // The path of a library that the driver loaded follows.
constexpr const char *kPassed = "passed";
constexpr const char *kFailed = "failed"; // A text for the user follows.

} // namespace clvideo::opencl::probe
