// SPDX-License-Identifier: LGPL-2.1-or-later
// Makes exit() wait for work in an OpenCL driver. A driver's compiler crashes if its static objects
// are destroyed while it runs.
//
// Exit handlers run last in, first out, and a compiler adds its own as it goes. So the wait is
// registered in two ways, and the first one that runs does the waiting.
#pragma once

namespace clvideo {

// While one of these lives, exit() waits, for two minutes at most. It does not wait if the driver
// itself calls it, because the work could then never end.
class ExitBlocker {
public:
    ExitBlocker();
    ExitBlocker(const ExitBlocker &) = delete;
    ExitBlocker &operator=(const ExitBlocker &) = delete;
    ~ExitBlocker();
};

// Returns whether exit() has begun to wait. Check this after making an ExitBlocker.
bool exiting();
// Returns whether any ExitBlocker lives.
bool exitIsBlocked();

// If the caller is the main thread, its exit() will wait before any exit handler runs.
void guardExitOnMainThread();

// Makes exit() on any thread wait before the handlers that have been registered so far. Each call
// costs 32 bytes that are never freed, so calls beyond a limit are ignored. The limit is lower for
// `frequent` calls.
void guardExitHandlersSoFar(bool frequent);

} // namespace clvideo
