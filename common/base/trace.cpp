// SPDX-License-Identifier: LGPL-2.1-or-later
#include "base/trace.h"

#include <atomic>

namespace clvideo::trace {
namespace {

std::atomic<bool> listening{false};

// The listener is never destroyed, because streams may still run during exit. Unlike processWide()
// state, it stays in a forked child.
std::shared_ptr<Listener> *slot()
{
    static auto *const kept = new std::shared_ptr<Listener>();
    return kept;
}

} // namespace

void listen(std::shared_ptr<Listener> listener)
{
    listening = listener != nullptr;
    std::atomic_store(slot(), std::move(listener));
}

std::shared_ptr<Listener> listener()
{
    return enabled() ? std::atomic_load(slot()) : nullptr;
}

bool enabled()
{
    return listening.load(std::memory_order_relaxed);
}

} // namespace clvideo::trace
