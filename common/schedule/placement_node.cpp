// SPDX-License-Identifier: LGPL-2.1-or-later
#include "schedule/placement_node.h"

#include <mutex>

namespace clvideo {
namespace {

// A change must gain this much. That doubles with each change back or forth, so noise soon stops
// causing any, and it halves again after so many calm choices.
constexpr double kMargin = 0.05;
constexpr int kMostSwitches = 5;
constexpr int kCalmChoices = 256;

std::mutex mutex;

std::vector<PlacementNode *> &everyone()
{
    static auto &list = *new std::vector<PlacementNode *>();
    return list;
}

void remove(std::vector<PlacementNode *> &list, const PlacementNode *member)
{
    list.erase(std::find(list.begin(), list.end(), member));
}

} // namespace

PlacementNode::PlacementNode(const void *name) : name_(name)
{
    const std::lock_guard lock(mutex);
    everyone().push_back(this);
}

PlacementNode::~PlacementNode()
{
    const std::lock_guard lock(mutex);
    remove(everyone(), this);
    if (maker_)
        remove(maker_->readers_, this);
    for (PlacementNode *reader : readers_)
        reader->maker_ = nullptr;
}

void PlacementNode::follow(const void *maker)
{
    if (maker_ && maker_->name_ == maker)
        return;
    if (maker_)
        remove(maker_->readers_, this);
    maker_ = nullptr;

    const auto found =
        std::find_if(everyone().begin(), everyone().end(),
                     [&](const PlacementNode *each) { return each->name_ == maker; });
    if (found == everyone().end())
        return;
    // An application can feed output back in.
    for (const PlacementNode *above = *found; above; above = above->maker_) {
        if (above == this)
            return;
    }
    (*found)->readers_.push_back(this);
    maker_ = *found;
}

// An element whose backend is set measures nothing. The same bytes cost about the same either way.
double PlacementNode::upload() const
{
    return costs_.device.upload == 0 && maker_ ? maker_->costs_.device.download
                                               : costs_.device.upload;
}

double PlacementNode::download() const
{
    double time = costs_.device.download;
    for (const PlacementNode *reader : readers_)
        time = time == 0 ? reader->costs_.device.upload : time;
    return time;
}

bool PlacementNode::hasChoice() const
{
    return costs_.cpu != kBarred && costs_.device.kernel != kBarred;
}

bool PlacementNode::sharesContextWithMaker() const
{
    return maker_ && maker_->costs_.context == costs_.context;
}

double PlacementNode::weight(Backend backend, double margin) const
{
    return backend == choice_ ? 1 : 1 + margin;
}

void PlacementNode::solve(double margin)
{
    double fromHost = 0; // Our readers' time, if our output is on the host,
    double resident = 0; // if it is on the device and they all stay there,
    double either = 0;   // and if it is on both.
    for (PlacementNode *reader : readers_) {
        reader->solve(margin);
        const double stays = reader->sharesContextWithMaker() ? reader->onDevice_ : kBarred;
        fromHost += std::min(reader->onCpu_, reader->uploading_);
        resident += stays;
        either += std::min({reader->onCpu_, reader->uploading_, stays});
    }

    const double device = weight(Backend::OpenCl, margin);
    const double keeping = resident + device * download() * costs_.mapped;
    const double fetching = either + device * download();
    keepsOutput_ = keeping <= fetching;
    onCpu_ = weight(Backend::Cpu, margin) * costs_.cpu + fromHost;
    onDevice_ = device * costs_.device.kernel + std::min(keeping, fetching);
    uploading_ = onDevice_ + device * upload();
}

// Returns whether anyone who had a choice changed it.
bool PlacementNode::assign(Backend backend)
{
    bool changed = choice_.exchange(backend) != backend && hasChoice();
    for (PlacementNode *reader : readers_) {
        const bool fed = backend == Backend::OpenCl && reader->sharesContextWithMaker();
        const bool device = (fed && keepsOutput_) ||
                            (fed ? reader->onDevice_ : reader->uploading_) < reader->onCpu_;
        changed |= reader->assign(device ? Backend::OpenCl : Backend::Cpu);
    }
    return changed;
}

void PlacementNode::offer(const Costs &costs, const void *maker)
{
    const std::lock_guard lock(mutex);
    const bool hadChoice = hasChoice();
    costs_ = costs;
    follow(maker);

    PlacementNode *root = this;
    while (root->maker_)
        root = root->maker_;
    // New caps or settings are no noise.
    if (hadChoice != hasChoice())
        root->switches_ = 0;
    root->solve(kMargin * (1 << std::max(0, root->switches_ - 1)));
    if (root->assign(root->uploading_ < root->onCpu_ ? Backend::OpenCl : Backend::Cpu)) {
        root->switches_ = std::min(root->switches_ + 1, kMostSwitches);
        root->calm_ = 0;
    } else if (++root->calm_ == kCalmChoices) {
        root->switches_ = std::max(root->switches_ - 1, 0);
        root->calm_ = 0;
    }
}

double PlacementNode::timeOnDevice(const DeviceTimes &times) const
{
    const std::lock_guard lock(mutex);
    const auto resident = [](const PlacementNode *reader, const PlacementNode *other) {
        return reader->sharesContextWithMaker() && other->choice_ == Backend::OpenCl;
    };
    const bool kept = std::all_of(readers_.begin(), readers_.end(),
                                  [&](const PlacementNode *each) { return resident(each, each); });
    return times.kernel + (resident(this, maker_) ? 0 : times.upload) +
           times.download * (kept ? costs_.mapped : 1);
}

double PlacementNode::othersShare(const void *context) const
{
    const std::lock_guard lock(mutex);
    double share = 0;
    for (const PlacementNode *other : everyone()) {
        if (other != this && other->costs_.context == context && other->choice_ == Backend::OpenCl)
            share += other->costs_.share;
    }
    return share;
}

} // namespace clvideo
