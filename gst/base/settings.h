// SPDX-License-Identifier: LGPL-2.1-or-later
// An application may set a property at any time, but one caps query, one negotiation or one frame
// must see one set of values. So each of them works with a snapshot, and none waits for another.
#pragma once

#include "base/ref.h"

#include <algorithm>
#include <thread>
#include <vector>

namespace clvideo {

// Holds all the settings of one element or pad, in groups. Its object lock guards them.
class SettingsLatch {
public:
    // A snapshot has the values of every group. It never changes.
    using Groups = std::vector<std::shared_ptr<const void>>;
    using Snapshot = std::shared_ptr<const Groups>;

    explicit SettingsLatch(gpointer owner) : owner_(GST_OBJECT_CAST(owner)) {}

    // While one of these lives, its thread sees no change of the settings. They may be nested.
    class Hold {
    public:
        // A hold for the stream also leaves its snapshot to the frames that follow.
        enum Purpose { ForQuery, ForStream };

        Hold(SettingsLatch &latch, Purpose purpose) : latch_(latch)
        {
            const ObjectLock lock(latch.owner_);
            snapshot_ = latch.ofThisThread();
            latch.holds_.push_back(this);
            if (purpose == ForStream)
                latch.streaming_ = snapshot_;
        }
        Hold(const Hold &) = delete;
        Hold &operator=(const Hold &) = delete;
        ~Hold()
        {
            const ObjectLock lock(latch_.owner_);
            latch_.holds_.erase(std::find(latch_.holds_.begin(), latch_.holds_.end(), this));
        }

    private:
        friend class SettingsLatch;

        SettingsLatch &latch_;
        const std::thread::id thread_ = std::this_thread::get_id();
        Snapshot snapshot_;
    };

    // Returns the stream's snapshot. Only the streaming thread may call it, and needs no lock.
    const Snapshot &streaming() const { return streaming_; }

private:
    template <typename>
    friend class Latched;

    const Snapshot &ofThisThread() const
    {
        for (const Hold *hold : holds_) {
            if (hold->thread_ == std::this_thread::get_id())
                return hold->snapshot_;
        }
        return latest_;
    }

    void replace(size_t index, std::shared_ptr<const void> values)
    {
        Groups groups = *latest_;
        groups.resize(std::max(groups.size(), index + 1));
        groups[index] = std::move(values);
        latest_ = std::make_shared<Groups>(std::move(groups));
    }

    GstObject *const owner_;
    Snapshot latest_ = std::make_shared<Groups>();
    Snapshot streaming_;
    std::vector<const Hold *> holds_;
};

// One group of settings. Construct it with the element.
template <typename Values>
class Latched {
public:
    explicit Latched(SettingsLatch &latch) : latch_(latch), index_(latch.latest_->size())
    {
        latch.replace(index_, std::make_shared<Values>());
        latch.streaming_ = latch.latest_;
    }

    // These give the stream's values, and are for the streaming thread.
    const Values &operator*() const { return in(latch_.streaming_); }
    const Values *operator->() const { return &**this; }
    // This stays the same object until a value of this group changes.
    const std::shared_ptr<const void> &version() const { return (*latch_.streaming_)[index_]; }

    // Any thread may call the rest.

    // Returns the values that this thread holds, or else the latest.
    Values held() const
    {
        const ObjectLock lock(latch_.owner_);
        return in(latch_.ofThisThread());
    }

    Values latest() const
    {
        const ObjectLock lock(latch_.owner_);
        return in(latch_.latest_);
    }

    // Calls change(Values &) with the object lock held. If it throws, nothing changes.
    template <typename Change>
    void edit(const Change &change)
    {
        const ObjectLock lock(latch_.owner_);
        auto values = std::make_shared<Values>(in(latch_.latest_));
        change(*values);
        latch_.replace(index_, std::move(values));
    }

private:
    const Values &in(const SettingsLatch::Snapshot &snapshot) const
    {
        return *static_cast<const Values *>((*snapshot)[index_].get());
    }

    SettingsLatch &latch_;
    const size_t index_;
};

} // namespace clvideo
