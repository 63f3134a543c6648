// SPDX-License-Identifier: LGPL-2.1-or-later
// State that the whole process shares, and the threads that we add to the process.
#pragma once

#include <unistd.h>

#include <atomic>
#include <memory>
#include <thread>
#include <utility>

namespace clvideo {

// Returns this process's one State, which must do its own locking. It is never destroyed, because
// streams may still run during exit. A forked child gets a new one, because the parent's may be
// locked by a thread that the child does not have.
template <typename State>
State &processWide()
{
    struct Instance {
        const pid_t process = getpid();
        State state;
    };
    static std::atomic<Instance *> current{nullptr};

    Instance *instance = current;
    if (instance && instance->process == getpid())
        return instance->state;
    auto fresh = std::make_unique<Instance>();
    return (current.compare_exchange_strong(instance, fresh.get()) ? fresh.release() : instance)
        ->state;
}

// Keeps a reference for ever. This is for objects whose release would call a driver that may no
// longer work: during exit, or in a forked child.
void leak(std::shared_ptr<void> object) noexcept;

// Names the calling thread "clvideo:ROLE", for top, gdb and perf. A role has up to 7 characters.
void nameThisThread(const char *role);

// Returns whether the calling thread is ours, or was started by a driver on one of ours. Such a
// thread inherits the name.
bool isOurThread();

// Starts a named thread. Throws std::system_error.
template <typename Body>
std::thread startThread(const char *role, Body body)
{
    return std::thread([role, body = std::move(body)]() mutable {
        nameThisThread(role);
        body();
    });
}

} // namespace clvideo
