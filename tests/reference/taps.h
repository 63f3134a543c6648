// SPDX-License-Identifier: LGPL-2.1-or-later
// Finds, in real numbers, the input samples that make an output sample along one axis.
#pragma once

#include "resample/method.h"

#include <optional>
#include <vector>

namespace clvideo::reference {

// How one plane samples one axis of a frame.
struct Grid {
    int factor = 1; // A sample covers this many pixels.
    bool cosited = false;
    int samples = 0;
    // The picture takes these pixels of the frame.
    int begin = 0;
    int length = 0;
};

struct Axis {
    Grid in;
    Grid out;
    bool flipped = false;
    int fields = 1;
    bool scaled = false; // This is true if either axis of the picture changes its length.
    chain::ScaleMethod method = chain::ScaleMethod::Bilinear; // This applies if scaled.
    bool linear = false;                                      // This applies otherwise.
    bool outputIsSubsampled = false; // The component is subsampled along either axis.
    std::optional<int> field{}; // Only this field of the input is used, and the output has one.
};

struct Tap {
    int index; // This is a stored column or row.
    double weight;
};

using Taps = std::vector<Tap>;

// Returns no taps for a sample of the border.
Taps tapsOf(const Axis &axis, int sample);

} // namespace clvideo::reference
