// SPDX-License-Identifier: LGPL-2.1-or-later
#include "schedule/placement_node.h"

#include "base/process.h"
#include "schedule/min_cut.h"

#include <mutex>

namespace clvideo {
namespace {

// A change of backend must gain this part of the time. The margin doubles with each change, so that
// noise soon stops causing any. It halves again after kStableUpdates without a change.
constexpr double kMargin = 0.05;
constexpr int kMostSwitches = 5;
constexpr int kStableUpdates = 256;

void remove(std::vector<PlacementNode *> &list, const PlacementNode *member)
{
    list.erase(std::find(list.begin(), list.end(), member));
}

} // namespace

struct PlacementNode::Graph {
    std::mutex mutex;
    std::vector<PlacementNode *> nodes;
    uint64_t serial = 0;

    // These keep their memory between updates, so that a settled stream allocates nothing.
    std::vector<PlacementNode *> group;
    MinCut cut;
};

PlacementNode::PlacementNode(const void *id) : graph_(processWide<Graph>()), id_(id)
{
    const std::lock_guard lock(graph_.mutex);
    graph_.nodes.push_back(this);
    serial_ = graph_.serial++;
}

PlacementNode::~PlacementNode()
{
    const std::lock_guard lock(graph_.mutex);
    remove(graph_.nodes, this);
    leaveProducers();
    for (PlacementNode *consumer : consumers_) {
        std::vector<Link> &links = consumer->producers_;
        links.erase(std::find_if(links.begin(), links.end(),
                                 [&](const Link &link) { return link.producer == this; }));
    }
}

void PlacementNode::leaveProducers()
{
    for (const Link &link : producers_)
        remove(link.producer->consumers_, this);
    producers_.clear();
}

void PlacementNode::follow(Span<Source> sources)
{
    leaveProducers();
    producers_.reserve(sources.size()); // No link is left half made if memory runs out.
    for (const Source &source : sources) {
        const auto found =
            std::find_if(graph_.nodes.begin(), graph_.nodes.end(),
                         [&](const PlacementNode *each) { return each->id_ == source.producer; });
        if (found != graph_.nodes.end()) {
            (*found)->consumers_.push_back(this);
            producers_.push_back({*found, source.part});
        }
    }
}

const std::vector<PlacementNode *> &PlacementNode::findGroup()
{
    std::vector<PlacementNode *> &group = graph_.group;
    const auto add = [&](PlacementNode *node) {
        if (std::find(group.begin(), group.end(), node) == group.end())
            group.push_back(node);
    };
    group.assign(1, this);
    for (size_t done = 0; done < group.size();) {
        const PlacementNode &member = *group[done++];
        for (const Link &link : member.producers_)
            add(link.producer);
        std::for_each(member.consumers_.begin(), member.consumers_.end(), add);
    }
    return group;
}

// An element with a fixed backend measures nothing. Its neighbour's transfer of the same bytes in
// the other direction takes about as long.
double PlacementNode::upload(const Link &link) const
{
    return costs_.device.upload == 0 ? link.producer->costs_.device.download
                                     : link.part * costs_.device.upload;
}

double PlacementNode::download() const
{
    if (costs_.device.download != 0)
        return costs_.device.download;
    double time = 0;
    for (const PlacementNode *consumer : consumers_) {
        for (const Link &link : consumer->producers_)
            time = link.producer == this ? std::max(time, consumer->upload(link)) : time;
    }
    return time;
}

bool PlacementNode::hasChoice() const
{
    return costs_.cpu != kForbidden && costs_.device.kernel != kForbidden;
}

bool PlacementNode::sharesContextWith(const PlacementNode &other) const
{
    return other.costs_.context == costs_.context;
}

// The source's side of the cut is the device, and the sink's side is the CPU. So an edge from A to
// B costs its time if A runs on the device and B does not.
void PlacementNode::addEdges(double margin) const
{
    MinCut &cut = graph_.cut;
    const double onCpu = choice_ == Backend::Cpu ? 1 : 1 + margin;
    const double onDevice = choice_ == Backend::OpenCl ? 1 : 1 + margin;
    const auto vertexOf = [&](const PlacementNode *neighbour) {
        return sharesContextWith(*neighbour) ? neighbour->vertex_ : MinCut::kSink;
    };

    double unlinked = 1;
    for (const Link &link : producers_) {
        cut.addEdge(vertex_, vertexOf(link.producer), onDevice * upload(link));
        unlinked -= link.part;
    }
    cut.addEdge(MinCut::kSource, vertex_, onCpu * costs_.cpu);
    cut.addEdge(vertex_, MinCut::kSink,
                onDevice * (costs_.device.kernel + unlinked * costs_.device.upload +
                            costs_.mapped * download()));

    // One download serves all consumers. This vertex stays on the device only if they all do.
    const int output = cut.addVertex();
    cut.addEdge(vertex_, output, onDevice * (1 - costs_.mapped) * download());
    for (const PlacementNode *consumer : consumers_)
        cut.addEdge(output, vertexOf(consumer), kForbidden);
}

// Returns whether the backend changed for any element that is free to choose it.
bool PlacementNode::place(const std::vector<PlacementNode *> &group, double margin)
{
    MinCut &cut = graph_.cut;
    cut.clear();
    for (PlacementNode *node : group)
        node->vertex_ = cut.addVertex();
    for (const PlacementNode *node : group)
        node->addEdges(margin);
    cut.solve();

    bool changed = false;
    for (PlacementNode *node : group) {
        const Backend backend = cut.onSourceSide(node->vertex_) ? Backend::OpenCl : Backend::Cpu;
        changed |= node->choice_.exchange(backend) != backend && node->hasChoice();
    }
    return changed;
}

void PlacementNode::update(const Costs &costs, Span<Source> sources)
{
    const std::lock_guard lock(graph_.mutex);
    const bool hadChoice = hasChoice();
    costs_ = costs;
    follow(sources);

    const std::vector<PlacementNode *> &group = findGroup();
    PlacementNode &oldest = **std::min_element(
        group.begin(), group.end(), [](auto *a, auto *b) { return a->serial_ < b->serial_; });
    // A change that follows new caps or settings is not noise.
    if (hadChoice != hasChoice())
        oldest.switches_ = 0;
    if (place(group, kMargin * (1 << std::max(0, oldest.switches_ - 1)))) {
        oldest.switches_ = std::min(oldest.switches_ + 1, kMostSwitches);
        oldest.stableUpdates_ = 0;
    } else if (++oldest.stableUpdates_ == kStableUpdates) {
        oldest.switches_ = std::max(oldest.switches_ - 1, 0);
        oldest.stableUpdates_ = 0;
    }
}

double PlacementNode::timeOnDevice(const DeviceTimes &times) const
{
    const std::lock_guard lock(graph_.mutex);
    const auto onOurDevice = [&](const PlacementNode *other) {
        return sharesContextWith(*other) && other->choice_ == Backend::OpenCl;
    };
    double uploaded = 1;
    for (const Link &link : producers_)
        uploaded -= onOurDevice(link.producer) ? link.part : 0;
    const bool kept = std::all_of(consumers_.begin(), consumers_.end(), onOurDevice);
    return times.kernel + times.upload * uploaded + times.download * (kept ? costs_.mapped : 1);
}

double PlacementNode::othersShare(const void *context) const
{
    const std::lock_guard lock(graph_.mutex);
    double share = 0;
    for (const PlacementNode *other : graph_.nodes) {
        if (other != this && other->costs_.context == context && other->choice_ == Backend::OpenCl)
            share += other->costs_.share;
    }
    return share;
}

} // namespace clvideo
