// SPDX-License-Identifier: LGPL-2.1-or-later
#include "schedule/placement_node.h"

#include "base/process.h"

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
};

PlacementNode::PlacementNode(const void *id) : graph_(processWide<Graph>()), id_(id)
{
    const std::lock_guard lock(graph_.mutex);
    graph_.nodes.push_back(this);
}

PlacementNode::~PlacementNode()
{
    const std::lock_guard lock(graph_.mutex);
    remove(graph_.nodes, this);
    if (producer_)
        remove(producer_->consumers_, this);
    for (PlacementNode *consumer : consumers_)
        consumer->producer_ = nullptr;
}

void PlacementNode::follow(const void *producer)
{
    if (producer_ && producer_->id_ == producer)
        return;
    if (producer_)
        remove(producer_->consumers_, this);
    producer_ = nullptr;

    const auto found =
        std::find_if(graph_.nodes.begin(), graph_.nodes.end(),
                     [&](const PlacementNode *each) { return each->id_ == producer; });
    if (found == graph_.nodes.end())
        return;
    // An application can feed output back in.
    for (const PlacementNode *above = *found; above; above = above->producer_) {
        if (above == this)
            return;
    }
    (*found)->consumers_.push_back(this);
    producer_ = *found;
}

// An element with a fixed backend measures nothing. Its neighbour's transfer of the same bytes in
// the other direction takes about as long.
double PlacementNode::upload() const
{
    return costs_.device.upload == 0 && producer_ ? producer_->costs_.device.download
                                                  : costs_.device.upload;
}

double PlacementNode::download() const
{
    double time = costs_.device.download;
    for (const PlacementNode *consumer : consumers_)
        time = time == 0 ? consumer->costs_.device.upload : time;
    return time;
}

bool PlacementNode::hasChoice() const
{
    return costs_.cpu != kForbidden && costs_.device.kernel != kForbidden;
}

bool PlacementNode::sharesContextWithProducer() const
{
    return producer_ && producer_->costs_.context == costs_.context;
}

double PlacementNode::weight(Backend backend, double margin) const
{
    return backend == choice_ ? 1 : 1 + margin;
}

void PlacementNode::solve(double margin)
{
    // These are the consumers' times if our output is only on the host, only on the device, or on
    // both.
    double fromHost = 0;
    double resident = 0;
    double either = 0;
    for (PlacementNode *consumer : consumers_) {
        consumer->solve(margin);
        const double stays =
            consumer->sharesContextWithProducer() ? consumer->onDevice_ : kForbidden;
        fromHost += std::min(consumer->onCpu_, consumer->uploading_);
        resident += stays;
        either += std::min({consumer->onCpu_, consumer->uploading_, stays});
    }

    const double device = weight(Backend::OpenCl, margin);
    const double keeping = resident + device * download() * costs_.mapped;
    const double fetching = either + device * download();
    keepsOutput_ = keeping <= fetching;
    onCpu_ = weight(Backend::Cpu, margin) * costs_.cpu + fromHost;
    onDevice_ = device * costs_.device.kernel + std::min(keeping, fetching);
    uploading_ = onDevice_ + device * upload();
}

// Returns whether the backend changed for any element that is free to choose it.
bool PlacementNode::assign(Backend backend)
{
    bool changed = choice_.exchange(backend) != backend && hasChoice();
    for (PlacementNode *consumer : consumers_) {
        const bool fed = backend == Backend::OpenCl && consumer->sharesContextWithProducer();
        const bool device = (fed && keepsOutput_) ||
                            (fed ? consumer->onDevice_ : consumer->uploading_) < consumer->onCpu_;
        changed |= consumer->assign(device ? Backend::OpenCl : Backend::Cpu);
    }
    return changed;
}

void PlacementNode::update(const Costs &costs, const void *producer)
{
    const std::lock_guard lock(graph_.mutex);
    const bool hadChoice = hasChoice();
    costs_ = costs;
    follow(producer);

    PlacementNode *root = this;
    while (root->producer_)
        root = root->producer_;
    // A change that follows new caps or settings is not noise.
    if (hadChoice != hasChoice())
        root->switches_ = 0;
    root->solve(kMargin * (1 << std::max(0, root->switches_ - 1)));
    if (root->assign(root->uploading_ < root->onCpu_ ? Backend::OpenCl : Backend::Cpu)) {
        root->switches_ = std::min(root->switches_ + 1, kMostSwitches);
        root->stableUpdates_ = 0;
    } else if (++root->stableUpdates_ == kStableUpdates) {
        root->switches_ = std::max(root->switches_ - 1, 0);
        root->stableUpdates_ = 0;
    }
}

double PlacementNode::timeOnDevice(const DeviceTimes &times) const
{
    const std::lock_guard lock(graph_.mutex);
    const auto resident = [](const PlacementNode *consumer, const PlacementNode *other) {
        return consumer->sharesContextWithProducer() && other->choice_ == Backend::OpenCl;
    };
    const bool kept = std::all_of(consumers_.begin(), consumers_.end(),
                                  [&](const PlacementNode *each) { return resident(each, each); });
    return times.kernel + (resident(this, producer_) ? 0 : times.upload) +
           times.download * (kept ? costs_.mapped : 1);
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
