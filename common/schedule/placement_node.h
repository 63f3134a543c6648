// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "schedule/statistics.h"
#include "schedule/times.h"

#include <atomic>
#include <limits>
#include <vector>

namespace clvideo {

// One element in a tree of our elements that feed each other. The transfers that a backend costs
// depend on where the others run, so the whole tree is placed at once, for the least total time.
// Any thread may use it. All times are in milliseconds for each frame.
class PlacementNode {
public:
    // This is the cost of a backend that may not be chosen.
    static constexpr double kForbidden = std::numeric_limits<double>::infinity();

    struct Costs {
        double cpu = 0;
        DeviceTimes device{kForbidden}; // A transfer that has not been measured is 0.
        double mapped = 1;              // Others need this part of the output on the host.
        const void *context = nullptr;  // This identifies the device.
        double share = 0; // The element's live frames would take this part of the device's time.
    };

    // `id` identifies this element to its consumers.
    explicit PlacementNode(const void *id);
    PlacementNode(const PlacementNode &) = delete;
    PlacementNode &operator=(const PlacementNode &) = delete;
    ~PlacementNode();

    // Takes new costs, and places the whole tree again. `producer` is the id of the element that
    // made the input, or null.
    void update(const Costs &costs, const void *producer);

    Backend choice() const { return choice_; }
    // Returns what a frame would take on the device, if the other elements stay where they are.
    double timeOnDevice(const DeviceTimes &times) const;
    // Returns the part of a device's time that other elements' live frames take now.
    double othersShare(const void *context) const;

private:
    struct Graph;

    void follow(const void *producer);
    double weight(Backend backend, double margin) const;
    double upload() const;
    double download() const;
    bool hasChoice() const;
    bool sharesContextWithProducer() const;
    void solve(double margin);
    bool assign(Backend backend);

    Graph &graph_;
    const void *const id_;
    std::atomic<Backend> choice_{Backend::Cpu};

    // The graph's lock guards all that follows. Elements form trees, since each has one input.
    Costs costs_;
    PlacementNode *producer_ = nullptr;
    std::vector<PlacementNode *> consumers_;
    // A tree's root counts the recent changes of placement, and the updates since the last one.
    int switches_ = 0;
    int stableUpdates_ = 0;

    // These are the least times for this element and everything downstream of it.
    double onCpu_ = 0;
    double onDevice_ = 0;
    double uploading_ = 0; // This is onDevice_, with the input on the host.
    bool keepsOutput_ = false;
};

} // namespace clvideo
