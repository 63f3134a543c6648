// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <shared_mutex>

namespace clvideo {

// While the result is held, the application's fork() waits, for two seconds at most. Hold it around
// code that registers exit handlers. The C library locks its list of those, and a child that
// inherits the lock hangs when it exits.
std::shared_lock<std::shared_timed_mutex> delayFork();

} // namespace clvideo
