// SPDX-License-Identifier: LGPL-2.1-or-later
// The two kinds of contender: an element, and a library's bare call.
#pragma once

#include "bench/race.h"
#include "reference/pixels.h"
#include "support/harness.h"

namespace clvideo::bench {

struct Work {
    std::string inCaps;
    std::string outCaps;
    Ref<GstBuffer> input;
    // For output that is not video: its bytes, and how to see them.
    size_t outSize = 0;
    std::function<HostImage(uint8_t *)> view{};
};

using Make = std::function<std::unique_ptr<Contender>(int)>;
using Call = std::function<void(const uint8_t *in, const HostImage &out)>;

// Gets its input from the pool that it offers, and counts as written anew for every frame.
// `backend` is what the element's stats must show, with no host copy; empty for a stock element.
Make element(const Work &work, const std::string &description, const std::string &backend = "");

// Works between buffers that are allocated as our pool's are.
Make bareCall(const Work &work, const Call &call);

// Peers round, and resample, in their own ways. This only tells that they do the same job.
std::string roughMismatch(const HostImage &image, const std::string &format,
                          const reference::Picture &expected);

std::string roughMismatch(int width, int height, const reference::Picture &found,
                          const reference::Picture &expected);

} // namespace clvideo::bench
