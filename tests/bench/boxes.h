// SPDX-License-Identifier: LGPL-2.1-or-later
// The boxes of the benchmarks for batches.
#pragma once

#include "image/image.h"

#include <random>
#include <vector>

namespace clvideo::bench {

// Returns boxes in a frame of 1920x1080, with sides of 60 to 380 pixels.
inline std::vector<Rect> randomBoxes(int count, unsigned seed)
{
    std::mt19937 random(seed);
    const auto upTo = [&](int most) { return static_cast<int>(random() % (most + 1)); };
    std::vector<Rect> boxes(count);
    for (Rect &box : boxes) {
        box.width = 60 + upTo(320);
        box.height = 60 + upTo(320);
        box.x = upTo(1920 - box.width);
        box.y = upTo(1080 - box.height);
    }
    return boxes;
}

} // namespace clvideo::bench
