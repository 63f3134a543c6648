// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "schedule/statistics.h"
#include "schedule/times.h"

#include <atomic>
#include <limits>
#include <vector>

namespace clvideo {

// One element among those that feed each other. What a backend costs it depends on where they run,
// so they choose together: the least time a frame for them all. Thread-safe.
class PlacementNode {
public:
    static constexpr double kBarred = std::numeric_limits<double>::infinity();

    struct Costs {
        double cpu = 0;
        DeviceTimes device{kBarred}; // A transfer that has not been measured is 0.
        double mapped = 1;           // The part of its output that others need on the host.
        const void *context = nullptr;
        double share = 0; // The part of the device's time that its live frames would take.
    };

    // Its readers know it by `name`.
    explicit PlacementNode(const void *name);
    PlacementNode(const PlacementNode &) = delete;
    PlacementNode &operator=(const PlacementNode &) = delete;
    ~PlacementNode();

    // Chooses again for all. `maker` names whoever made its input, or is null.
    void offer(const Costs &costs, const void *maker);

    Backend choice() const { return choice_; }
    // What a frame would take on the device, while the others stay where they are.
    double timeOnDevice(const DeviceTimes &times) const;
    // The part of a device's time that others' live frames take now.
    double othersShare(const void *context) const;

private:
    void follow(const void *maker);
    double weight(Backend backend, double margin) const;
    double upload() const;
    double download() const;
    bool hasChoice() const;
    bool sharesContextWithMaker() const;
    void solve(double margin);
    bool assign(Backend backend);

    const void *const name_;
    std::atomic<Backend> choice_{Backend::Cpu};

    // Under one lock for the process. Elements form trees, since each has one input.
    Costs costs_;
    PlacementNode *maker_ = nullptr;
    std::vector<PlacementNode *> readers_;
    int switches_ = 0; // These two count at a tree's root.
    int calm_ = 0;

    // The least time for it and all below it.
    double onCpu_ = 0;
    double onDevice_ = 0;
    double uploading_ = 0; // onDevice_, with its input on the host.
    bool keepsOutput_ = false;
};

} // namespace clvideo
