// SPDX-License-Identifier: LGPL-2.1-or-later
// The private part of GstClVideoFilter, which its two source files share.
#pragma once

#include "base/context.h"
#include "base/filter.h"
#include "base/refusal.h"

#include <vector>

namespace clvideo {

// The caps of both pads, in the forms that the pads have.
struct CapsPair {
    Ref<GstCaps> in;
    Ref<GstCaps> out;
};

struct FilterState {
    // The object lock guards this group. `run` and `allocator` are replaced when the element
    // starts.
    Scheduler::Settings settings;
    std::string device;
    opencl::Timeout timeout = opencl::kDefaultTimeout;
    std::vector<std::string> earlyWarnings;
    int negotiations = 0; // This counts the negotiations in progress.
    std::shared_ptr<ElementRun> run = std::make_shared<ElementRun>();
    Ref<GstAllocator> allocator;

    ContextTracker contexts;
    RefusalReporter refusals;
    std::atomic<bool> needsNewOperation{false};

    // This group belongs to the streaming thread. The caps are plain.
    std::unique_ptr<Stream> stream;
    Ref<GstCaps> inCaps;
    Ref<GstCaps> outCaps;
    bool passesThrough = false;
    // These are the caps of the last negotiation that succeeded, and of any later one.
    CapsPair agreed;
    CapsPair offered;
};

inline GstClVideoFilter *filterOf(gpointer object)
{
    return static_cast<GstClVideoFilter *>(object);
}

inline FilterState &stateOf(gpointer object)
{
    return *filterOf(object)->state;
}

// Gives the class the properties that every element has, with their setter and getter.
void installFilterProperties(GObjectClass *klass);

} // namespace clvideo
