// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "base/background.h"
#include "schedule/place.h"
#include "schedule/statistics.h"
#include "schedule/trial.h"

namespace clvideo {

class Site;

// The streaming thread's end of the Workshop: it sends one errand at a time into the background,
// and holds the kit that comes back. Only await() waits.
class Outfitter {
public:
    enum class Errand { TimeCpu, TimeDevice, Tune };

    struct Order {
        Errand errand;
        double budget;
        unsigned threads;
        const HostImage *pixels; // May be null.
    };

    struct News {
        std::optional<double> cpu;
        std::optional<DeviceTimes> device;
    };

    Outfitter(const Place &place, std::shared_ptr<opencl::Account> account,
              std::shared_ptr<Statistics> statistics);
    Outfitter(const Outfitter &) = delete;
    Outfitter &operator=(const Outfitter &) = delete;
    ~Outfitter();

    // Lets go of the kit and the errand. Their release waits for the next prepare() or giveUp().
    void reset();
    void giveUp();
    void callOffTrial();

    bool idle() const { return !task_; }
    // Null until one is ready.
    const Kit *kit() const { return kit_ ? &*kit_ : nullptr; }

    // These two start an errand, and need it to be idle.
    void prepare(const std::shared_ptr<const Operation> &operation, const Work &work);
    void send(const std::shared_ptr<const Operation> &operation, const Work &work,
              const Order &order);

    void await(const Checkpoint &checkpoint) const;
    // Empty unless the errand has just ended. Throws what that threw.
    std::optional<News> poll();

private:
    struct Result {
        News news;
        std::optional<Kit> kit;
    };
    using Task = background::Task<Result>;
    using Garbage = std::vector<std::shared_ptr<void>>;

    static std::shared_ptr<Site> newSite(const Place &place);

    void dropTask();
    std::shared_ptr<Garbage> takeGarbage();

    std::shared_ptr<Site> site_;
    const std::shared_ptr<opencl::Account> account_;
    const std::shared_ptr<Statistics> statistics_;
    std::shared_ptr<Task> task_;
    std::optional<Kit> kit_;
    // Releasing a program can block for as long as the driver compiles another.
    Garbage garbage_;
    bool used_ = false;
};

} // namespace clvideo
