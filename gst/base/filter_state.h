// SPDX-License-Identifier: LGPL-2.1-or-later
// The GstBaseTransform that drives a Filter. filter.cpp has its life and its buffers, and
// filter_caps.cpp has its negotiation.
#pragma once

#include "base/filter.h"
#include "base/refusal.h"

namespace clvideo {

struct FilterState {
    explicit FilterState(std::unique_ptr<Filter> owned) : filter(std::move(owned)) {}

    const std::unique_ptr<Filter> filter;
    ElementCore &core = filter->core();
    RefusalReporter refusals{*filter};
    // The object lock guards this copy of `move`, for navigation events.
    std::optional<PictureMove> lastMove;

    // The rest belongs to the streaming thread.

    // These four change together. The caps have the forms that the pads have.
    std::unique_ptr<const Configuration> configuration;
    Ref<GstCaps> inCaps;
    Ref<GstCaps> outCaps;
    SettingsLatch::Snapshot settings;

    FrameSlot input;
    FrameSlot output;
    std::optional<PictureMove> move; // This is the latest frame's.
    // The latest input makes this many buffers, of which this many are done.
    size_t outputs = 0;
    size_t outputsDone = 0;

    // Makes a configuration for these caps and the latched settings, and puts it to use. If it
    // throws, nothing has changed.
    void configure(GstCaps *in, GstCaps *out, const Configuration *previous);
    // Does the same for the caps that are in use.
    void reconfigure() { configure(inCaps.get(), outCaps.get(), configuration.get()); }
    // Follows a negotiation that has failed.
    void returnToPadCaps();
    void noteMove(const std::optional<PictureMove> &latest);
};

FilterState &stateOf(gpointer element);
GstBaseTransformClass &baseTransformClass();

// Sets the class's functions for caps, queries and allocation.
void installNegotiation(GstBaseTransformClass *klass);

} // namespace clvideo
