// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "base/span.h"
#include "schedule/statistics.h"
#include "schedule/times.h"

#include <atomic>
#include <limits>
#include <vector>

namespace clvideo {

// One of a frame's inputs that is in our memory.
struct Source {
    const void *producer = nullptr; // This is the id of the element that made it, if that is ours.
    double part = 1;                // It causes this part of DeviceTimes::upload.
    bool resident = false;          // Only the device had it.
};

// One element in a group of our elements that feed each other, in any pattern. The transfers that a
// backend costs depend on where the others run, so the whole group is placed at once, for the least
// total time.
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

    // Takes new costs and producers, and places the whole group again.
    void update(const Costs &costs, Span<Source> sources);

    Backend choice() const { return choice_; }
    // Returns what a frame would take on the device, if the other elements stay where they are.
    double timeOnDevice(const DeviceTimes &times) const;
    // Returns the part of a device's time that other elements' live frames take now.
    double othersShare(const void *context) const;

private:
    struct Graph;

    struct Link {
        PlacementNode *producer;
        double part; // See Source.
    };

    void leaveProducers();
    void follow(Span<Source> sources);
    const std::vector<PlacementNode *> &findGroup();
    double upload(const Link &link) const;
    double download() const;
    bool hasChoice() const;
    bool sharesContextWith(const PlacementNode &other) const;
    void addEdges(double margin) const;
    bool place(const std::vector<PlacementNode *> &group, double margin);

    Graph &graph_;
    const void *const id_;
    std::atomic<Backend> choice_{Backend::Cpu};

    // The graph's lock guards all that follows. Each list has an entry for each link.
    Costs costs_;
    std::vector<Link> producers_;
    std::vector<PlacementNode *> consumers_;
    // A group's oldest member counts the recent changes of placement, and the updates since the
    // last.
    uint64_t serial_ = 0;
    int switches_ = 0;
    int stableUpdates_ = 0;
    int vertex_ = 0; // This is the element's vertex in the graph's cut.
};

} // namespace clvideo
