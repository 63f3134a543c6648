// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <mutex>
#include <utility>

namespace clvideo {

// Holds a value that any thread may read and change.
template <typename Value>
class Synchronized {
public:
    Synchronized() = default;
    explicit Synchronized(Value value) : value_(std::move(value)) {}

    Value get() const
    {
        const std::lock_guard lock(mutex_);
        return value_;
    }

    void set(Value value)
    {
        const std::lock_guard lock(mutex_);
        std::swap(value_, value);
    }

    // Calls change(Value &) under the lock, and returns its result.
    template <typename Change>
    auto edit(const Change &change)
    {
        const std::lock_guard lock(mutex_);
        return change(value_);
    }

private:
    mutable std::mutex mutex_;
    Value value_;
};

} // namespace clvideo
